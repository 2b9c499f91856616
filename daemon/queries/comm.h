// The collectives of a stage: why each is there, what it costs, and which operators it joins.
#pragma once

#include "model/parallel.h"
#include "queries/common/lazy_list.h"
#include "queries/common/request.h"

namespace irnav {

struct CommArguments {
  Place at;
  uint32_t limit = 0;
  bool allRanks = false;
};

struct ShardedNode : NodeInfo {
  std::string strategy = {};
  bool isDefault = false;
};

struct SentTensor {
  TypeDetails type;
  bool ofProducer = false;
  std::optional<int64_t> bytes = {};
};

// NOLINTNEXTLINE(misc-multiple-inheritance): a row has the keys of both
struct CollectiveInfo : NodeInfo, CommunicationDetails {
  Listing<ShardedNode> producers = {};
  Listing<ShardedNode> consumers = {};
  std::optional<SentTensor> tensor = {};
  Purpose purpose = Purpose::User;
  // For a redistribution, these are the operators before and after it in the forward pass.
  std::optional<ShardedNode> from = {};
  std::optional<ShardedNode> to = {};
  std::string weightName = {};
  std::optional<int64_t> bytes = {};  // It is what this rank puts in, each time.
  size_t runs = 1;
  std::optional<int64_t> rank = {};
};

struct CommTotal {
  Purpose purpose = Purpose::User;
  std::string group;
  std::vector<int64_t> members;
  bool everyRank = false;
  size_t runs = 0;
  int64_t bytes = 0;
  size_t unsized = 0;  // These runs have no known size.
};

// One rank's part of the list. Of ranks that are alike, only the first has one.
struct CommSection {
  std::vector<int64_t> ranks;
  Place stage;
  size_t first = 0;
  size_t count = 0;
  std::vector<CommTotal> totals = {};  // The largest comes first.
};

struct CommReport : LazyList<CollectiveInfo> {
  std::vector<CommSection> sections = {};
};

namespace query {
CommReport comm(Request& request, const CommArguments& arguments);
}

}  // namespace irnav
