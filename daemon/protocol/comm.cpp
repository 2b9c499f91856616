#include "queries/comm.h"

#include "protocol/declare.h"

namespace irnav::wire {

template <>
Record fields<ShardedNode>() {
  return record<ShardedNode, NodeInfo>(
      "sharded node", "An operator that a collective joins",
      {{"strategy", &ShardedNode::strategy, "How its inputs are split over devices"},
       {"default", &ShardedNode::isDefault, "The user set no strategy, so the compiler chose that one"}});
}

template <>
Record fields<SentTensor>() {
  return record<SentTensor>("sent tensor", "What a collective is given, as the dump states it",
                            {{"type", [](auto& it) { return it.type.element; }, "The element type", kAlways},
                             {"shape", [](auto& it) { return it.type.shape; }, "The shape", kAlways},
                             {"of_producer", &SentTensor::ofProducer,
                              "Whether these are its producer's, since it has none", kAlways},
                             {"bytes", &SentTensor::bytes, "The size"},
                             {"inferred_shape", [](auto& it) { return it.type.inferredShape; },
                              "The shape on this rank, where the dump states another or none"}});
}

template <>
Record fields<CollectiveInfo>() {
  return record<CollectiveInfo, NodeInfo, CommunicationDetails>(
      "collective", "A node that talks to other ranks",
      {{"producers", &CollectiveInfo::producers, "The nearest operators upstream that have a strategy",
        kAlways},
       {"consumers", &CollectiveInfo::consumers, "The nearest such operators downstream", kAlways},
       {"producer", [](auto& it) { return it.producers.empty() ? nullptr : it.producers.data(); },
        "The first of `producers`"},
       {"consumer", [](auto& it) { return it.consumers.empty() ? nullptr : it.consumers.data(); },
        "The first of `consumers`"},
       {"tensor", &CollectiveInfo::tensor, "What it is given"},
       {"purpose", &CollectiveInfo::purpose,
        "`redistribution`, `forward`, `gradient`, `optimiser` or `pipeline`; `user` if the program asks for "
        "it",
        kAlways},
       {"from", &CollectiveInfo::from, "For a redistribution: the operator before it in the forward pass"},
       {"to", &CollectiveInfo::to, "For a redistribution: the operator after it, whose strategy disagrees"},
       {"weight_name", &CollectiveInfo::weightName, "The weight whose gradient or pieces it carries"},
       {"bytes", &CollectiveInfo::bytes, "What this rank puts in each time; for a receive, what it gets"},
       {"runs", &CollectiveInfo::runs, "How often it runs, if its graph is called more than once", kAlways},
       {"rank", &CollectiveInfo::rank, "With `all_ranks`, the rank whose dump it is in"}});
}

std::vector<Method> commMethods() {
  return {method(
      "comm", query::comm, "Each collective, with its purpose, its size, and the strategies that it joins",
      {{kStage, &CommArguments::at},
       {kLimit, &CommArguments::limit},
       {"all_ranks", &CommArguments::allRanks, "cover every rank of the job, not only the first"}})};
}

}  // namespace irnav::wire
