#include "queries/comm.h"
#include "protocol/declare.h"

namespace irnav::wire {

template <>
Record fields<ShardedNode>() {
  return record<ShardedNode, NodeInfo>(
      "sharded node", "An operator that a collective joins",
      {{"strategy", &ShardedNode::strategy, "How its inputs are split over devices"}});
}

template <>
Record fields<SentTensor>() {
  return record<SentTensor>("sent tensor", "What a collective is given",
                            {{"type", [](auto& it) { return it.type.element; }, "The element type", kAlways},
                             {"shape", [](auto& it) { return it.type.shape; }, "The shape", kAlways},
                             {"of_producer", &SentTensor::ofProducer,
                              "Whether these are its producer's, since it has none", kAlways},
                             {"bytes", &SentTensor::bytes, "The size"}});
}

template <>
Record fields<Collective>() {
  return record<Collective, NodeInfo, CommunicationDetails>(
      "collective", "A node that talks to other ranks",
      {{"producers", &Collective::producers, "The nearest operators upstream that have a strategy", kAlways},
       {"consumers", &Collective::consumers, "The nearest such operators downstream", kAlways},
       {"producer", [](auto& it) { return it.producers.empty() ? nullptr : it.producers.data(); },
        "The first of `producers`"},
       {"consumer", [](auto& it) { return it.consumers.empty() ? nullptr : it.consumers.data(); },
        "The first of `consumers`"},
       {"tensor", &Collective::tensor, "What it is given"}});
}

std::vector<Method> commMethods() {
  return {method("comm", query::comm,
                 "Each collective, with its group, its size, and the strategies that it joins",
                 {{kStage, &CommArguments::at}, {kLimit, &CommArguments::limit}})};
}

}  // namespace irnav::wire
