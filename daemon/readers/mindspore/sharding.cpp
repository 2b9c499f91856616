#include "readers/mindspore/sharding.h"

#include <algorithm>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/constants.h"
#include "readers/mindspore/settings.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

bool isSending(std::string_view op) { return op.ends_with("Send") || op.ends_with("Isend"); }

// Where the compiler replaces an operator by several, it calls a collective among them AllReduce11.
bool namesReplacement(std::string_view instance) {
  if (consume(instance, "grad")) consume(instance, "_");
  const bool collective = consume(instance, "AllReduce") || consume(instance, "ReduceScatter") ||
                          consume(instance, "AllGather") || consume(instance, "NeighborExchangeV2");
  return collective && !instance.empty() && countDigits(instance) == instance.size();
}

// A backward twin has the instance name of its forward operator, after `grad`.
Purpose purposeOf(std::string_view op, std::string_view attributes) {
  const std::string_view instance = attributeIn(attributes, "instance name");
  if (contains(instance, "parallel_optimizer") || op.ends_with("StepAllGather")) return Purpose::Optimiser;
  if (op.starts_with("_Mirror") || contains(instance, "grad_mirror")) return Purpose::Gradient;
  if (contains(instance, "redistribution_op") || op == "_GetTensorSlice") return Purpose::Redistribution;
  if (contains(instance, "forward_op") || namesReplacement(instance)) return Purpose::Forward;
  if (isSending(op) || isReceiving(op))
    return attributeIn(attributes, "stage").empty() && attributeIn(attributes, "micro").empty()
               ? Purpose::User
               : Purpose::Pipeline;
  if (op.starts_with("_Virtual")) return Purpose::Bookkeeping;
  return Purpose::User;
}

std::optional<int64_t> numberIn(std::string_view attributes, std::string_view key) {
  return readConstant(attributeIn(attributes, key))->integer;
}

std::vector<int64_t> membersIn(std::string_view attributes) {
  for (const std::string_view key : {"group_rank_ids", "rank_list"}) {
    if (auto ranks = parseShape(attributeIn(attributes, key))) return std::move(*ranks);
  }
  // "0-4" means ranks 0 and 4.
  std::string ranks(attributeIn(attributes, "group_ranks"));
  std::ranges::replace(ranks, '-', ',');
  return parseShape(ranks).value_or(Shape());
}

}  // namespace

bool isReceiving(std::string_view op) { return op.ends_with("Receive") || op.ends_with("Irecv"); }

bool isWorldGroup(std::string_view group) { return group.ends_with("_world_group"); }

Sharding readSharding(std::string_view op, std::string_view attributes) {
  Sharding sharding{.purpose = purposeOf(op, attributes)};
  if (!contains(attributes, "strategy: ")) return sharding;
  for (const std::string_view key : {"in_strategy", "strategy", "gen_strategy"}) {
    if (sharding.strategy.empty()) sharding.strategy = readShapes(attributeIn(attributes, key));
  }
  sharding.wholeOperands = readShapes(attributeIn(attributes, "origin_input_shapes"));
  sharding.isDefault = !attributeIn(attributes, "gen_strategy").empty();
  sharding.hasNoRule = numberIn(attributes, "BatchParallel") == 1;
  return sharding;
}

Collective readCollective(std::string_view op, std::string_view attributes,
                          const std::vector<std::string_view>& operands) {
  Collective collective{.group = std::string(attributeIn(attributes, "group")),
                        .members = membersIn(attributes),
                        .weight = std::string(attributeIn(attributes, "mirror_user_id")),
                        .reduction = std::string(attributeIn(attributes, "op")),
                        .root = numberIn(attributes, "root_rank"),
                        .tag = numberIn(attributes, "sr_tag").value_or(0)};
  collective.idle = collective.group.empty() && contains(attributes, "group: ");
  for (const std::string_view operand : operands) {
    const std::string_view word = unwrapped(operand, '"', '"');
    if (word.size() == operand.size()) continue;
    const bool reduces = word == "sum" || word == "max" || word == "min" || word == "prod";
    std::string& field = reduces ? collective.reduction : collective.group;
    if (field.empty()) field = word;
  }
  collective.everyRank = isWorldGroup(collective.group);
  collective.shapesMayDiffer = op.ends_with('V') || op.ends_with("VC") || op.ends_with("VGE") ||
                               op.ends_with("Allv") || contains(op, "Neighbor") || contains(op, "Moe") ||
                               contains(op, "AllSwap") || contains(op, "SendIRecv") ||
                               op.starts_with("DistComm") || op.starts_with("Mux");
  if (isSending(op) || isReceiving(op)) {
    const bool sends = isSending(op);
    collective.direction = sends ? Collective::Direction::Send : Collective::Direction::Receive;
    collective.peer = numberIn(attributes, sends ? "dst_global_rank" : "src_global_rank");
    collective.place = numberIn(attributes, sends ? "dest_rank" : "src_rank");
  }
  return collective;
}

}  // namespace irnav::mindspore
