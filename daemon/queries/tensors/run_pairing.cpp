#include "queries/tensors/run_pairing.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "support/error.h"

namespace irnav {
namespace {

// For each graph that was dumped: its operators with their scopes, sorted.
std::map<int64_t, std::vector<Hash>> outlinesOf(DumpedRun& run) {
  std::map<int64_t, std::vector<Hash>> outlines;
  for (const auto& [step, folders] : run.dump().steps) {
    for (const auto& [graph, folder] : folders) {
      const auto stage = outlines.contains(graph) ? std::nullopt : run.stage(graph);
      if (!stage) continue;
      std::vector<Hash>& outline = outlines[graph];
      for (NodeId node = 0; node < stage->dump().nodeCount(); ++node) {
        if (!stage->dump().node(node).isOperation()) continue;
        const Hash op = hashOf(stage->dump().op(node).text());
        const Frame* frame = stage->traits().innermostUserFrame(node);
        outline.insert(outline.end(), {op, mix(op, hashOf(stage->traits().nodes[node].scope.text())),
                                       mix(op, hashOf(frame == nullptr ? "" : frame->text))});
      }
      std::ranges::sort(outline);
    }
  }
  if (outlines.empty()) {
    throw Error(
        fmt::format("{} has no graph, so its kernels cannot be paired: keep its graphs folder, or run with "
                    "MS_DEV_SAVE_GRAPHS=1 MS_DEV_SAVE_GRAPHS_PATH=dump",
                    run.dump().top));
  }
  return outlines;
}

double likenessOf(const std::vector<Hash>& one, const std::vector<Hash>& other) {
  std::vector<Hash> shared;
  std::ranges::set_intersection(one, other, std::back_inserter(shared));
  return static_cast<double>(shared.size()) /
         static_cast<double>(std::max({one.size(), other.size(), size_t{1}}));
}

}  // namespace

// Graphs are numbered as they are compiled, so one more renumbers the later ones.
RunPairing::RunPairing(Request& request, DumpedRun& good, DumpedRun& bad)
    : request_(request), good_(good), bad_(bad) {
  constexpr double kLeastLikeness = 0.5;
  const auto goodOutlines = outlinesOf(good);
  const auto badOutlines = outlinesOf(bad);
  std::vector<std::tuple<double, int64_t, int64_t, int64_t>> candidates;
  for (const auto& [ours, outline] : badOutlines) {
    request.task.checkpoint();
    for (const auto& [theirs, other] : goodOutlines) {
      const double likeness = likenessOf(outline, other);
      if (likeness >= kLeastLikeness || ours == theirs ||
          (badOutlines.size() == 1 && goodOutlines.size() == 1))
        candidates.emplace_back(-likeness, std::abs(ours - theirs), ours, theirs);
    }
  }
  std::ranges::sort(candidates);
  std::set<int64_t> taken;
  for (const auto& [unlikeness, distance, ours, theirs] : candidates) {
    if (!goodGraphs_.contains(ours) && taken.insert(theirs).second) goodGraphs_[ours] = theirs;
  }
}

std::optional<int64_t> RunPairing::goodGraphOf(int64_t badGraph) const {
  const auto found = goodGraphs_.find(badGraph);
  return found == goodGraphs_.end() ? std::nullopt : std::optional(found->second);
}

StagePair RunPairing::stagesOf(const PairedRuns& runs) {
  auto good = good_.stage(runs.good.graph);
  auto bad = bad_.stage(runs.bad.graph);
  if (!good || !bad) throw Error("kernels without a graph cannot be paired");
  return {request_.workspace, request_.task, std::move(*good), std::move(*bad), Kinship::OtherRun};
}

void RunPairing::pairCalls(PairedRuns& runs) {
  std::unordered_map<NodeId, CallId> goodCalls;
  for (CallId id = 0; id < runs.good.calls.size(); ++id) goodCalls[runs.good.calls[id].node] = id;
  goodCalls.erase(kNone);
  runs.partners.assign(runs.bad.calls.size(), kNone);
  runs.changed.assign(runs.bad.calls.size(), false);
  stagesOf(runs).compare([&](const Comparison& stages) {
    for (CallId id = 0; id < runs.bad.calls.size(); ++id) {
      const NodeId node = runs.bad.calls[id].node;
      const auto partner =
          goodCalls.find(node == kNone ? kNone : stages.matching.partner(node, Direction::Backward));
      if (partner == goodCalls.end()) continue;
      runs.partners[id] = partner->second;
      const Changes changes = changesBetween(stages, partner->first, node);
      runs.changed[id] = changes.has(Change::Operator) || changes.has(Change::Attributes);
    }
  });
}

std::vector<Difference> RunPairing::differences(const PairedRuns& runs, CallId good, CallId bad) {
  return stagesOf(runs).compare([&](const Comparison& stages) {
    return differencesBetween(stages, runs.good.calls[good].node, runs.bad.calls[bad].node);
  });
}

}  // namespace irnav
