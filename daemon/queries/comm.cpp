#include "queries/comm.h"

#include <unordered_map>

#include "analysis/flow/communication.h"
#include "queries/common/nodes.h"
#include "queries/common/selection.h"

namespace irnav {
namespace {

std::optional<int64_t> bytesOf(int64_t bits, const Shape& shape) {
  for (const int64_t size : shape) {
    if (size < 0 || __builtin_mul_overflow(bits, size, &bits)) return std::nullopt;
  }
  return bits > 0 ? std::optional((bits - 1) / 8 + 1) : std::nullopt;
}

class Collectives {
 public:
  Collectives(const Request& request, const OpenStage& stage)
      : task_(request.task), stage_(stage), calls_(callGraphOf(request, stage)) {}

  Collective describe(NodeId node) {
    const Details details = stage_.details(node);
    Collective row = {fullNode(stage_, node), details.communication.value_or(CommunicationDetails())};
    // The operand of a Receive only holds it in place, and so does the user of a Send.
    const bool receives = row.way == CommunicationDetails::Way::Receives;
    const std::vector<NodeId> producers = receives ? std::vector<NodeId>() : neighbours(node, false);
    row.producers = listOf(producers);
    if (row.way != CommunicationDetails::Way::Sends) row.consumers = listOf(neighbours(node, true));

    SentTensor tensor = {receives || details.operands.empty() ? TypeDetails() : details.operands[0].type};
    if (!tensor.type.shape) addType(tensor.type, details.result);
    if (!tensor.type.shape && !producers.empty()) tensor = {stage_.details(producers[0]).result, true};
    if (!tensor.type.shape) return row;
    tensor.bytes = bytesOf(tensor.type.elementBits, *tensor.type.shape);
    tensor.type = {.element = tensor.type.element, .shape = tensor.type.shape};
    row.tensor = std::move(tensor);
    return row;
  }

 private:
  const std::string& strategyOf(NodeId node) {
    const auto [known, added] = strategies_.try_emplace(node);
    if (added && stage_.dump().node(node).isOperation()) known->second = stage_.details(node).strategy;
    return known->second;
  }

  // A Send or a Receive is where the tensor leaves or enters this rank.
  bool hasPeer(NodeId node) const {
    if (stage_.dump().role(node) != Role::Collective) return false;
    return !stage_.details(node).communication.value_or(CommunicationDetails()).peer.empty();
  }

  std::vector<NodeId> neighbours(NodeId collective, bool down) {
    const auto sharded = [&](NodeId node) { return !strategyOf(node).empty() || hasPeer(node); };
    return joinedBy(stage_.program(), *calls_, collective, down, sharded, task_);
  }

  Listing<ShardedNode> listOf(const std::vector<NodeId>& nodes) {
    constexpr size_t kMostNeighbours = 4;
    Listing<ShardedNode> list;
    for (const NodeId node : nodes) {
      if (list.admits(kMostNeighbours)) list.push_back({fullNode(stage_, node), strategyOf(node)});
    }
    return list;
  }

  const Task& task_;
  const OpenStage& stage_;
  std::shared_ptr<const CallGraph> calls_;
  std::unordered_map<NodeId, std::string> strategies_;
};

}  // namespace

Listing<Collective> query::comm(Request& request, const CommArguments& arguments) {
  const OpenStage stage = oneStage(request, arguments.at);
  Collectives collectives(request, stage);
  Listing<Collective> rows;
  for (NodeId node = 0; node < stage.dump().nodeCount(); ++node) {
    if (stage.dump().role(node) != Role::Collective || !rows.admits(limitOf(arguments.limit))) continue;
    request.task.checkpoint();
    rows.push_back(collectives.describe(node));
  }
  return request.capped(std::move(rows));
}

}  // namespace irnav
