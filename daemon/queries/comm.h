// The collectives of a stage, with the operators that each of them joins.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct CommArguments {
  Place at;
  uint32_t limit = 0;
};

struct ShardedNode : NodeInfo {
  std::string strategy = {};
};

struct SentTensor {
  TypeDetails type;
  bool ofProducer = false;
  std::optional<int64_t> bytes = {};
};

struct Collective : NodeInfo, CommunicationDetails {
  Listing<ShardedNode> producers = {};
  Listing<ShardedNode> consumers = {};
  std::optional<SentTensor> tensor = {};
};

namespace query {
Listing<Collective> comm(Request& request, const CommArguments& arguments);
}

}  // namespace irnav
