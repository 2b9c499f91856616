#include "queries/common/tree_ways.h"

#include <algorithm>

#include "model/gaps.h"
#include "workspace/common_part.h"

namespace irnav {

std::shared_ptr<const GraphPaths> TreeWays::pathsOf(StageId stage) {
  return graphPathsOf(run_.request().workspace, folder_, {stage, run_.open(stage)}, run_.request().task);
}

TrackId TreeWays::trackShowing(StageId stage, GraphId graph) {
  if (graph == kNone || graph == 0) return folder_.stages[stage].track;
  const OpenStage opened = run_.open(stage);
  const auto paths = pathsOf(stage);
  for (; graph != kNone; graph = opened.dump().graph(graph).parent) {
    const auto track = folder_.tracksByPath.find(paths->of(graph));
    if (track != folder_.tracksByPath.end()) return track->second;
  }
  return folder_.stages[stage].track;
}

StageId TreeWays::nearest(StageId stage, NodeId node, Direction direction) {
  return nearestShowing(folder_, trackShowing(stage, run_.open(stage).dump().node(node).graph), stage,
                        direction);
}

bool TreeWays::leadsTo(StageId stage, NodeId node, Hop hop) {
  return run_.pair(stage, hop).matching().hasLinks(node, hop.direction);
}

// An inliner dumps the caller with the callee's operations in it before it dumps their module.
StageId TreeWays::calleeHolding(StageId stage, NodeId node, StageId before) {
  const auto calls = [&](StageId id) {
    const OpenStage opened = run_.open(id);
    size_t count = 0;
    for (NodeId each = 0; each < opened.dump().nodeCount(); ++each)
      count += opened.dump().role(each) == Role::Call ? 1 : 0;
    return count;
  };
  const Track& track = folder_.trackOf(stage);
  if (track.outer == kNone || folder_.stages[before].track != folder_.stages[stage].track ||
      calls(before) <= calls(stage)) {
    return kNone;
  }
  const StageId whole = nearestShowing(folder_, track.outer, stage, Direction::Backward);
  const GraphId caller = whole == kNone ? kNone : pathsOf(whole)->find(track.path);
  if (caller == kNone) return kNone;
  for (const GraphId callee : graphsNamedBy(run_.open(whole).dump(), caller)) {
    const StageId last = nearestShowing(folder_, trackShowing(whole, callee), stage, Direction::Backward);
    if (last != kNone && last != before && leadsTo(stage, node, {last, Direction::Backward})) return last;
  }
  return kNone;
}

// Where dumps come before their passes, the first after an outlining may show only the function that was
// left.
StageId TreeWays::outlinedInto(StageId stage, NodeId node, StageId lacking) {
  const TrackId track = folder_.stages[stage].track;
  if (encloses(folder_, folder_.stages[lacking].track, track)) return kNone;
  const StageId whole = nearestShowing(folder_, track, stage, Direction::Forward);
  if (whole == kNone) return kNone;
  const std::vector<Link> links = run_.pair(stage, whole).matching().links(node, Direction::Forward);
  const GraphId graph = links.empty() ? kNone : run_.open(whole).dump().node(links[0].to).graph;
  return graph != kNone && pathsOf(stage)->find(pathsOf(whole)->of(graph)) == kNone ? whole : kNone;
}

StageId TreeWays::wayAround(StageId stage, NodeId node, Hop lacking) {
  // A stage that was cut short before the node says nothing about it.
  const TrackId track = trackShowing(stage, run_.open(stage).dump().node(node).graph);
  for (StageId beyond = lacking.to; isCutShort(run_.open(beyond).dump());) {
    beyond = nearestShowing(folder_, track, beyond, lacking.direction);
    if (beyond == kNone) return kNone;
    if (!isCutShort(run_.open(beyond).dump()) || leadsTo(stage, node, {beyond, lacking.direction}))
      return beyond;
  }
  return lacking.direction == Direction::Forward ? outlinedInto(stage, node, lacking.to)
                                                 : calleeHolding(stage, node, lacking.to);
}

StageId TreeWays::next(StageId stage, NodeId node, Direction direction) {
  const Hop hop = {nearest(stage, node, direction), direction};
  if (hop.to == kNone || leadsTo(stage, node, hop)) return hop.to;
  const StageId around = wayAround(stage, node, hop);
  return around == kNone ? hop.to : around;
}

std::vector<StageId> TreeWays::branchesOf(StageId stage, const std::vector<NodeId>& nodes,
                                          Direction direction) {
  std::vector<StageId> branches;
  const StageId onward = exitsOf(folder_, stage, direction).onward;
  for (const NodeId node : nodes) {
    const StageId own = folder_.stages[stage].viewOf == kNone ? nearest(stage, node, direction) : onward;
    if (own != onward && std::ranges::find(branches, own) == branches.end()) branches.push_back(own);
  }
  return branches;
}

}  // namespace irnav
