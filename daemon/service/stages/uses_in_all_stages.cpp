#include <map>
#include <set>

#include "service/results.h"
#include "service/stages/stage_methods.h"
#include "service/stages/trail.h"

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
std::map<StageId, Presence> presenceOf(Pipeline& pipeline, StageId start, const std::vector<NodeId>& nodes) {
  std::map<StageId, Presence> found = {{start, {nodes}}};
  std::vector<StageId> open = {start};
  const auto reach = [&](StageId from, Hop hop) {
    if (hop.to == kNone || found.contains(hop.to)) return;
    std::vector<NodeId> there = counterparts(pipeline.pair(from, hop), found[from].nodes, hop.direction);
    if (there.empty()) return;
    found[hop.to].nodes = std::move(there);
    open.push_back(hop.to);
  };
  while (!open.empty()) {
    const StageId stage = open.back();
    open.pop_back();
    for (const Direction direction : {Direction::Forward, Direction::Backward}) {
      pipeline.prepareAhead(stage, direction);
      const std::vector<StageId> branches = pipeline.branchesHolding(stage, found[stage].nodes, direction);
      for (const StageId branch : branches) reach(stage, {branch, direction});
      if (branches.empty() || !pipeline.folder().trackOf(branches[0]).rejoins) {
        reach(stage, {exitsOf(pipeline.folder(), stage, direction).onward, direction});
      }
    }
  }
  return found;
}

}  // namespace

Value usesInAllStages(Request& request, const std::vector<NodeId>& nodes) {
  const OpenStage own = request.stage();
  Pipeline pipeline(request, request.path());
  const Folder& folder = pipeline.folder();
  const StageId start = pipeline.findStart(own);
  if (start == kNone || nodes.empty()) return usesValue(own, nodes);
  pipeline.keep(start, own);

  std::map<StageId, Presence> found = presenceOf(pipeline, start, nodes);
  for (auto& [stage, presence] : found) {
    const StageId before = pipeline.next(stage, presence.nodes, Direction::Backward);
    const bool equal = before < stage && found.contains(before) && !pipeline.pair(before, stage).differs();
    presence.equals = equal ? found[before].equals : stage;
  }
  Value uses = Value::list();
  for (const auto& [stage, presence] : found) {
    // The stage that was asked about stands for its own run.
    if (stage != (presence.equals == found[start].equals ? start : presence.equals)) continue;
    Value inStage = usesValue(pipeline.open(stage), presence.nodes);
    for (Value& use : inStage.mutableItems())
      uses.push(std::move(use.set("stage", folder.stages[stage].name)));
  }
  return uses;
}

}  // namespace irnav
