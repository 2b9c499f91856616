#include "queries/references.h"

#include <map>
#include <set>

#include "queries/common/nodes.h"
#include "queries/common/open_run.h"

namespace irnav {
namespace {

struct Presence {
  std::vector<NodeId> nodes;
  StageId equals = kNone;  // the first stage of its run of equal stages
};

std::vector<NodeId> counterparts(const StagePair& stages, const std::vector<NodeId>& nodes,
                                 Direction direction) {
  std::set<NodeId> found;
  for (const NodeId node : nodes) {
    for (const Link& link : stages.matching().links(node, direction)) {
      if (link.sure) found.insert(link.end(direction));
    }
  }
  return {found.begin(), found.end()};
}

// Every stage that holds the nodes, in any branch.
std::map<StageId, Presence> presenceOf(OpenRun& run, StageId start, const std::vector<NodeId>& nodes) {
  std::map<StageId, Presence> found = {{start, {nodes}}};
  std::vector<StageId> open = {start};
  const auto reach = [&](StageId from, Hop hop) {
    if (hop.to == kNone || found.contains(hop.to)) return;
    std::vector<NodeId> there = counterparts(run.pair(from, hop), found[from].nodes, hop.direction);
    if (there.empty()) return;
    found[hop.to].nodes = std::move(there);
    open.push_back(hop.to);
  };
  while (!open.empty()) {
    const StageId stage = open.back();
    open.pop_back();
    for (const Direction direction : {Direction::Forward, Direction::Backward}) {
      run.prepareAhead(stage, {direction});
      const std::vector<StageId> branches = run.branchesHolding(stage, found[stage].nodes, direction);
      for (const StageId branch : branches) reach(stage, {branch, direction});
      if (branches.empty() || !run.folder().trackOf(branches[0]).rejoins) {
        reach(stage, {exitsOf(run.folder(), stage, direction).onward, direction});
      }
    }
  }
  return found;
}

Listing<NameUse> usesInAllStages(Request& request, const Cursor& cursor) {
  OpenRun run(request, cursor.stage.path());
  const StageId start = run.findStart(cursor.stage);
  if (start == kNone || cursor.nodes.empty()) return usesOf(cursor.stage, cursor.nodes);
  run.keep(start, cursor.stage);

  std::map<StageId, Presence> found = presenceOf(run, start, cursor.nodes);
  for (auto& [stage, presence] : found) {
    const StageId before = run.next(stage, presence.nodes, Direction::Backward);
    const bool equal = before < stage && found.contains(before) && !run.pair(before, stage).differs();
    presence.equals = equal ? found[before].equals : stage;
  }
  Listing<NameUse> uses;
  for (const auto& [stage, presence] : found) {
    // Of equal stages, only the first is listed, or the one that was asked about.
    if (stage != (presence.equals == found[start].equals ? start : presence.equals)) continue;
    for (NameUse& use : usesOf(run.open(stage), presence.nodes)) {
      use.stage = run.folder().stages[stage].name;
      uses.push_back(std::move(use));
    }
  }
  return uses;
}

}  // namespace

Listing<NameUse> usesOf(const OpenStage& stage, std::span<const NodeId> nodes) {
  const Dump& dump = stage.dump();
  Listing<NameUse> uses;
  for (const ReferenceId id : dump.findUses(nodes)) {
    const Reference& use = dump.references()[id];
    // A second declaration of a parameter points at the first, but does not use it.
    const NameSpan span = dump.spanOf(use);
    const Node user = dump.node(dump.owner(use));
    if (span.length == 0 || (span.line == user.line && span.column == user.column)) continue;
    uses.push_back({locationOf(stage, use), dump.targets(use).size() > 1});
  }
  return uses;
}

Listing<NameUse> query::references(Request& request, const ReferencesArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  return request.capped(arguments.allStages ? usesInAllStages(request, cursor)
                                            : usesOf(cursor.stage, cursor.nodes));
}

}  // namespace irnav
