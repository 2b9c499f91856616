#include "queries/comm.h"

#include <map>
#include <unordered_map>

#include "analysis/flow/communication.h"
#include "analysis/shapes/inference.h"
#include "queries/common/nodes.h"
#include "queries/common/ranks.h"
#include "queries/common/selection.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

std::optional<int64_t> bytesOf(int64_t bits, const Shape& shape) {
  const auto count = elementCount(shape);
  if (!count || __builtin_mul_overflow(bits, *count, &bits)) return std::nullopt;
  return bits > 0 ? std::optional((bits - 1) / 8 + 1) : std::nullopt;
}

// The collectives of one rank.
struct RankReport {
  ContentId content = 0;
  size_t count = 0;
  std::vector<CommTotal> totals = {};
  Hash likeness = 0;  // It is equal for ranks that differ only in group members, peers and slice offsets.
};

class Collectives {
 public:
  Collectives(const Request& request, const OpenStage& stage)
      : task_(request.task),
        stage_(stage),
        dump_(stage.dump()),
        semantics_(stage.semantics()),
        calls_(callGraphOf(request, stage)) {
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (dump_.role(node) == Role::Collective) nodes_.push_back(node);
    }
    if (semantics_ != nullptr && !nodes_.empty()) noteRuns(nodes_);
  }

  RankReport report() {
    if (semantics_ == nullptr || nodes_.empty()) return {stage_.contentId(), nodes_.size()};
    return {stage_.contentId(), nodes_.size(), totalsOf(nodes_), likeness()};
  }

  CollectiveInfo row(size_t index) {
    task_.checkpoint();
    return describe(nodes_[index]);
  }

 private:
  // A reused graph runs its collectives once for each call.
  struct Runs {
    size_t count = 0;
    std::optional<int64_t> bytes = {};  // It is not set if they are not known, or not always the same.
    AbstractRef tensor = {};
  };

  struct Placement {
    std::string strategy;
    bool hasPeer = false;  // A Send or a Receive is where the tensor leaves or enters this rank.
  };

  void noteRuns(const std::vector<NodeId>& nodes) {
    for (const auto& [node, tensor] : stage_.inference().exchanges) {
      Runs& runs = runs_[node];
      if (++runs.count == 1) runs = {1, byteCount(*tensor), tensor};
      if (runs.bytes != byteCount(*tensor)) runs = {runs.count};
    }
    for (const NodeId node : nodes) {
      const NodeTraits& traits = stage_.traits().nodes[node];
      if (!traits.backward && !traits.id.empty()) forwardById_.emplace(traits.id.hash(), node);
    }
  }

  std::vector<CommTotal> totalsOf(const std::vector<NodeId>& nodes) {
    std::map<std::pair<Purpose, std::string>, CommTotal> byKind;
    std::map<std::string, std::vector<int64_t>> members;  // Gradient collectives may not list them.
    for (const NodeId node : nodes) {
      const Operator& op = semantics_->of(node);
      if (!op.collective || op.collective->idle) continue;
      const std::string& group = op.collective->group;
      if (!op.collective->members.empty()) members[group] = op.collective->members;
      CommTotal& total = byKind
                             .try_emplace({op.sharding.purpose, group},
                                          CommTotal{op.sharding.purpose, group, {}, op.collective->everyRank})
                             .first->second;
      const Runs& runs = runs_[node];
      const auto count = static_cast<int64_t>(std::max<size_t>(runs.count, 1));
      const int64_t sum = runs.bytes ? sizeSum(sizeProduct(*runs.bytes, count), total.bytes) : kUnknownSize;
      total.runs += count;
      total.unsized += sum < 0 ? count : 0;
      total.bytes = std::max(total.bytes, sum);
    }
    std::vector<CommTotal> totals;
    for (auto& [kind, total] : byKind) {
      total.members = members[total.group];
      totals.push_back(std::move(total));
    }
    std::ranges::stable_sort(totals, std::greater(), &CommTotal::bytes);
    return totals;
  }

  Hash likeness() const {
    const Inference& inference = stage_.inference();
    Hash hash = stage_.reader().settingsOfEveryRank(stage_.program());
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      const Abstract& value = *inference.values[node];
      const Operator& op = semantics_->of(node);
      hash = mix(hash, dump_.op(node).hash(), hashOf(value.isTensor() ? value.element.name : ""));
      for (const int64_t size : value.shape) hash = mix(hash, size);
      for (const Reference& reference : dump_.references(node)) hash = mix(hash, dump_.target(reference));
      if (op.collective) hash = mix(hash, hashOf(op.collective->reduction), op.collective->members.size());
    }
    return hash;
  }

  CollectiveInfo describe(NodeId node) {
    const Details details = stage_.details(node);
    CollectiveInfo row = {fullNode(stage_, node), details.communication.value_or(CommunicationDetails())};
    // The operand of a Receive only holds it in place, and so does the user of a Send.
    const bool receives = row.way == CommunicationDetails::Way::Receives;
    const std::vector<NodeId> producers = receives ? std::vector<NodeId>() : neighbours(node, false);
    row.producers = listOf(producers);
    if (row.way != CommunicationDetails::Way::Sends) row.consumers = listOf(neighbours(node, true));

    SentTensor tensor = {receives || details.operands.empty() ? TypeDetails() : details.operands[0].type};
    if (!tensor.type.shape) addType(tensor.type, details.result);
    if (!tensor.type.shape && !producers.empty()) tensor = {stage_.details(producers[0]).result, true};
    if (const auto shape = tensor.type.shape) {
      tensor.bytes = bytesOf(tensor.type.elementBits, *shape);
      tensor.type = {.element = tensor.type.element, .shape = shape};
      row.tensor = std::move(tensor);
    }
    if (semantics_ != nullptr) addPurposeAndSize(node, row);
    return row;
  }

  void addPurposeAndSize(NodeId node, CollectiveInfo& row) {
    const Operator& op = semantics_->of(node);
    row.purpose = op.sharding.purpose;
    if (op.collective) row.weightName = op.collective->weight;
    if (row.purpose == Purpose::Redistribution) {
      const auto twin = forwardById_.find(stage_.traits().nodes[node].gradientOf.hash());
      const NodeId forward = twin == forwardById_.end() ? node : twin->second;
      row.from = firstSharded(neighbours(forward, false));
      row.to = firstSharded(neighbours(forward, true));
    }
    const Runs& runs = runs_[node];
    row.runs = std::max<size_t>(runs.count, 1);
    row.bytes = runs.bytes;
    if (!runs.tensor || !runs.tensor->hasRank() || !row.tensor) return;
    if (row.tensor->ofProducer || row.tensor->type.shape != runs.tensor->shape) {
      row.tensor->type.inferredShape = runs.tensor->shape;
      row.tensor->type.inferredElement = runs.tensor->element.name;
    }
  }

  // The search from each collective passes many nodes, so each is read once.
  const Placement& placementOf(NodeId node) {
    const auto [known, added] = placements_.try_emplace(node);
    if (!added || !dump_.node(node).isOperation()) return known->second;
    const Details details = stage_.details(node);
    const bool hasPeer =
        dump_.role(node) == Role::Collective && details.communication && !details.communication->peer.empty();
    return known->second = {details.strategy, hasPeer};
  }

  const std::string& strategyOf(NodeId node) { return placementOf(node).strategy; }

  std::vector<NodeId> neighbours(NodeId collective, bool down) {
    const auto sharded = [&](NodeId node) { return !strategyOf(node).empty() || placementOf(node).hasPeer; };
    return joinedBy(stage_.program(), *calls_, collective, down, sharded, task_);
  }

  ShardedNode shardedNode(NodeId node) {
    return {fullNode(stage_, node), strategyOf(node),
            semantics_ != nullptr && semantics_->of(node).sharding.isDefault};
  }

  std::optional<ShardedNode> firstSharded(const std::vector<NodeId>& nodes) {
    const auto first = std::ranges::find_if(nodes, [&](NodeId node) {
      return !strategyOf(node).empty() && !stage_.traits().nodes[node].backward;
    });
    return first == nodes.end() ? std::nullopt : std::optional(shardedNode(*first));
  }

  Listing<ShardedNode> listOf(const std::vector<NodeId>& nodes) {
    constexpr size_t kMostNeighbours = 4;
    Listing<ShardedNode> list;
    for (const NodeId node : nodes) {
      if (list.admits(kMostNeighbours)) list.push_back(shardedNode(node));
    }
    return list;
  }

  const Task& task_;
  OpenStage stage_;
  const Dump& dump_;
  const Semantics* semantics_;
  std::shared_ptr<const CallGraph> calls_;
  std::vector<NodeId> nodes_;
  std::unordered_map<NodeId, Placement> placements_;
  std::unordered_map<NodeId, Runs> runs_;
  std::unordered_map<Hash, NodeId> forwardById_;
};

struct RankStage {
  std::optional<int64_t> rank;
  Place stage;
  RankReport report = {};
  size_t firstRow = 0;
};

// The last stage of each rank; or, where a file is named, each rank's stage of that name.
std::vector<RankStage> stagesOfAllRanks(Request& request, const Place& at) {
  std::string root = at.path;
  std::optional<std::string> name;
  if (!isFolder(root)) {
    const auto own = request.folder(at.path);
    const StageId named = own->find(at.path, std::max(at.line, 1U));
    if (named != kNone) name = own->stages[named].name;
    root = parentPath(root);
  }
  const auto isRank = [&](const Reader* reader) { return reader->rankOfFolder(fileName(root)).has_value(); };
  if (std::ranges::any_of(allReaders(), isRank)) root = std::string(parentPath(root));
  const auto folder = request.folder(root);
  std::vector<RankStage> stages;
  for (const RankDump& dump : rankDumpsOf(*folder)) {
    StageId chosen = kNone;
    for (const Track* compilation : dump.compilations) {
      for (const StageId stage : compilation->stages) {
        if (!name || folder->stages[stage].name == name) chosen = stage;
      }
    }
    if (chosen != kNone)
      stages.push_back({dump.rank, {folder->stages[chosen].path, folder->stages[chosen].line}});
  }
  return stages;
}

// Only the rank that is being read is kept open.
class CollectiveRows {
 public:
  CollectiveRows(const Request& request, std::vector<RankStage> ranks)
      : request_(request.workspace, request.task), ranks_(std::move(ranks)) {}

  CollectiveInfo at(size_t index) {
    const RankStage& rank = *std::prev(std::ranges::upper_bound(ranks_, index, {}, &RankStage::firstRow));
    if (current_ != &rank) {
      const OpenStage stage = request_.open(rank.stage);
      if (stage.contentId() != rank.report.content)
        throw FileChanged(stage.path() + " keeps changing while it is being read");
      collectives_ = std::make_unique<Collectives>(request_, stage);
      current_ = &rank;
      if (ranks_.size() > 1) request_.task.progress("listing ranks", current_ - ranks_.data(), ranks_.size());
    }
    CollectiveInfo row = collectives_->row(index - rank.firstRow);
    row.rank = rank.rank;
    return row;
  }

 private:
  Request request_;
  std::vector<RankStage> ranks_;
  const RankStage* current_ = nullptr;
  std::unique_ptr<Collectives> collectives_;
};

}  // namespace

CommReport query::comm(Request& request, const CommArguments& arguments) {
  std::vector<RankStage> stages;
  if (arguments.allRanks) stages = stagesOfAllRanks(request, arguments.at);
  if (stages.empty()) {
    const OpenStage stage = oneStage(request, arguments.at);
    stages.push_back({{}, {stage.path(), stage.firstLine()}});
  }
  const auto summarise = [&](size_t at) {
    stages[at].report = Collectives(request, request.open(stages[at].stage)).report();
  };
  parallelFor(stages.size(), request.task, summarise, stages.size() > 1 ? "reading ranks" : "");

  std::vector<CommSection> sections;
  std::unordered_map<Hash, size_t> sectionsByLikeness;
  size_t listed = 0;
  size_t omitted = 0;
  for (auto& [rank, place, own, firstRow] : stages) {
    const size_t count = std::min(own.count, limitOf(arguments.limit) - listed);
    const auto [section, isNew] = sectionsByLikeness.try_emplace(own.likeness, sections.size());
    if (isNew) sections.push_back({{}, place, listed, count, std::move(own.totals)});
    if (rank) sections[section->second].ranks.push_back(*rank);
    firstRow = listed;
    listed += count;
    omitted += own.count - count;
  }
  const auto rows = std::make_shared<CollectiveRows>(request, std::move(stages));
  if (listed > 0) rows->at(0);  // within the request, which starts again if a file changes under it
  CommReport report = {{listed, omitted, [rows](size_t index) { return rows->at(index); }},
                       std::move(sections)};
  request.warnIfCut(report);
  return report;
}

}  // namespace irnav
