#include "queries/common/open_run.h"

#include <algorithm>

#include "model/gaps.h"
#include "queries/common/tree_ways.h"
#include "support/error.h"
#include "workspace/common_part.h"

namespace irnav {
namespace {

constexpr size_t kStagesKeptOpen = 4;

// Saves matching the whole graph with each of hundreds of small branches.
bool mayHold(const Program& branch, const Program& whole, NodeId node) {
  const NodeTraits& own = whole.traits.nodes[node];
  const auto conflict = [](Atom a, Atom b) { return !a.empty() && !b.empty() && a != b; };
  for (NodeId other = 0; other < branch.dump.nodeCount(); ++other) {
    const NodeTraits& theirs = branch.traits.nodes[other];
    if (branch.dump.role(other) == whole.dump.role(node) && branch.dump.op(other) == whole.dump.op(node) &&
        !conflict(own.id, theirs.id) && !conflict(own.shape, theirs.shape)) {
      return true;
    }
  }
  return false;
}

}  // namespace

OpenRun::OpenRun(Request& request, const std::string& path)
    : request_(request), folder_(request.folder(path)), prepared_(folder_->stages.size()) {}

StageId OpenRun::findStart(const OpenStage& stage) {
  const StageId id = find(stage);
  const bool isAstray = id != kNone && folder_->trackOf(id).kind == Track::Kind::Side &&
                        folder_->trackOf(id).main == kNone && folder_->trackOf(id).stages.size() == 1;
  if (isAstray) {
    request_.warnOnce(std::string(fileName(stage.path())) +
                      " has no place among the stages: its name does not say when it was dumped. diff and "
                      "follow can compare it with any");
  }
  return id;
}

OpenStage OpenRun::open(StageId stage) {
  const auto known = std::ranges::find(recent_, stage, &std::pair<StageId, OpenStage>::first);
  OpenStage opened =
      known != recent_.end() ? known->second : request_.workspace.open(folder_->stages[stage], request_.task);
  keep(stage, opened);
  return opened;
}

void OpenRun::keep(StageId id, const OpenStage& stage) {
  request_.noteGaps(stage);
  std::erase_if(recent_, [&](const auto& entry) { return entry.first == id; });
  if (recent_.size() == kStagesKeptOpen) recent_.erase(recent_.begin());
  recent_.emplace_back(id, stage);
}

StagePair OpenRun::pair(StageId from, StageId to) {
  const OpenStage earlier = open(from);
  const OpenStage later = open(to);
  return {request_.workspace,
          request_.task,
          earlier,
          later,
          kinshipOf(*folder_, from, to),
          segmentOf(from, to),
          commonPartOf(request_.workspace, *folder_, {from, earlier}, {to, later}, request_.task)};
}

bool OpenRun::startsSegment(StageId from, StageId to) const {
  const Track& track = folder_->trackOf(to);
  return track.kind == Track::Kind::Branch && !track.rejoins && track.origin == from &&
         track.stages.front() == to &&
         (segments_.contains(to) || exitsOf(*folder_, from, Direction::Forward).branches.size() > 1);
}

Segment OpenRun::segmentOf(StageId from, StageId to) {
  if (!startsSegment(from, to)) return {};
  if (!segments_.contains(to))
    segments_.merge(segmentsOf(request_.workspace, *folder_, from, open(from), request_.task));
  return segments_[to];
}

StagePair OpenRun::pair(StageId start, Hop hop) {
  return hop.direction == Direction::Forward ? pair(start, hop.to) : pair(hop.to, start);
}

std::optional<size_t> OpenRun::doubtThatHolds(StageId stage, Hop branch, const std::vector<NodeId>& nodes,
                                              bool isOneOfMany) {
  const StagePair stages = pair(stage, branch);
  constexpr size_t kNotSure = 100;
  const Segment segment = segmentOf(stage, branch.to);
  std::optional<size_t> least;
  for (const NodeId node : nodes) {
    if (segment.handOver && !segment.handOver->mayHold(segment.index, stages.from().dump(), node)) continue;
    if (isOneOfMany && !mayHold(stages.to().program(), stages.from().program(), node)) continue;
    const std::vector<Link> links = stages.matching().links(node, branch.direction);
    if (!links.empty() && links[0].kind == Link::Kind::StandIn) continue;
    if (links.empty() && stages.lookAlikes(node, branch.direction).empty()) continue;
    size_t doubt = kNotSure + 1;
    if (!links.empty() && links[0].kind == Link::Kind::Pair) doubt = kNotSure;
    if (!links.empty() && links[0].sure) doubt = static_cast<size_t>(links[0].evidence);
    least = std::min(least.value_or(doubt), doubt);
  }
  return least;
}

std::vector<StageId> OpenRun::branchesHolding(StageId stage, const std::vector<NodeId>& nodes,
                                              Direction direction) {
  if (folder_->isTree(stage)) return TreeWays(*this).branchesOf(stage, nodes, direction);
  std::vector<std::pair<size_t, StageId>> holders;
  constexpr size_t kFewBranches = 4;
  const std::vector<StageId> branches = exitsOf(*folder_, stage, direction).branches;
  for (const StageId branch : branches) {
    if (const auto doubt = doubtThatHolds(stage, {branch, direction}, nodes, branches.size() > kFewBranches))
      holders.emplace_back(*doubt, branch);
  }
  std::sort(holders.begin(), holders.end());
  std::vector<StageId> stages;
  stages.reserve(holders.size());
  for (const auto& [doubt, branch] : holders) stages.push_back(branch);
  return stages;
}

StageId OpenRun::next(StageId stage, const std::vector<NodeId>& nodes, Direction direction) {
  if (folder_->isTree(stage) && folder_->stages[stage].viewOf == kNone && !nodes.empty())
    return TreeWays(*this).next(stage, nodes[0], direction);
  const std::vector<StageId> holders = branchesHolding(stage, nodes, direction);
  if (!holders.empty()) return holders.front();
  // A stage that was cut short before these nodes says nothing about them, so the way leads past it.
  StageId onward = exitsOf(*folder_, stage, direction).onward;
  while (onward != kNone && isCutShort(open(onward).dump())) {
    const StagePair stages = pair(stage, Hop{onward, direction});
    const auto isThere = [&](NodeId node) { return stages.matching().hasLinks(node, direction); };
    if (stages.isIdentical() || std::ranges::any_of(nodes, isThere)) break;
    const Exits beyond = exitsOf(*folder_, onward, direction);
    const StageId next = beyond.branches.size() == 1 ? beyond.branches[0] : beyond.onward;
    if (next == kNone) break;
    onward = next;
  }
  return onward;
}

void OpenRun::prepare(const StageIdPairs& pairs, Comparing comparing) {
  StageIdPairs plain = pairs;
  // A segment is matched with its siblings, once the way leads there. It is only read now.
  for (auto& [from, to] : plain) {
    if (startsSegment(from, to)) from = to;
  }
  compareAhead(request_, *folder_, plain, comparing);
}

void OpenRun::prepareAhead(StageId stage, std::initializer_list<Direction> directions) {
  StageIdPairs pairs;
  for (const Direction direction : directions) {
    for (StageId here = stage; !folder_->isTree(here);) {
      const Exits exits = exitsOf(*folder_, here, direction);
      // Nearly every node goes into a kernel graph that is the only one.
      const bool oneWay = exits.branches.size() == 1;
      const StageId next = oneWay ? exits.branches[0] : exits.branches.empty() ? exits.onward : kNone;
      if (next == kNone || prepared_[next]) break;
      prepared_[next] = true;
      pairs.push_back(direction == Direction::Forward ? std::pair(here, next) : std::pair(next, here));
      here = next;
    }
  }
  if (pairs.size() > 1) prepare(pairs);
}

StagePair pairOf(Request& request, const OpenStage& from, const OpenStage& to) {
  const auto folder = request.workspace.folder(from.path(), request.task);
  const StageId fromId = folder->find(from.path(), from.firstLine());
  const StageId toId = folder->find(to.path(), to.firstLine());
  if (fromId == kNone || toId == kNone) return {request.workspace, request.task, from, to, Kinship::OtherRun};
  // Two functions are compared with each other, wherever they stand.
  const TrackId one = folder->stages[fromId].track;
  const TrackId other = folder->stages[toId].track;
  const bool overlap = encloses(*folder, one, other) || encloses(*folder, other, one);
  return {request.workspace,
          request.task,
          from,
          to,
          kinshipOf(*folder, fromId, toId),
          {},
          overlap ? commonPartOf(request.workspace, *folder, {fromId, from}, {toId, to}, request.task)
                  : CommonPart()};
}

}  // namespace irnav
