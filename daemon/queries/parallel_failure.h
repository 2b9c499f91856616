// The two ways in which a parallel compilation fails. Either the compiler refuses a strategy, and only its
// log tells of that; or it cuts the program, and a later operator cannot be typed because an earlier one went
// wrong.
#pragma once

#include "queries/common/nodes.h"
#include "queries/verify.h"

namespace irnav {

struct RefusedOperator {
  Refusal refusal;
  std::string stage;  // This is the last one that was dumped. It is empty if no dump was found.
  std::optional<NodeInfo> node = {};
  Listing<Operand> operands = {};
  Strategy strategy = {};
  Listing<NodeInfo> candidates = {};  // They all fit the log, so there is no `node`.
};

// The dump is looked for under the log's folder.
std::optional<RefusedOperator> refusedOperator(Request& request, const std::string& logPath);

// What the stage that cut the program says about a node that then failed.
struct FailureAfterCut {
  std::optional<FrameInfo> source;  // The failure dump keeps only the node's innermost frame.
  std::vector<Finding> causes;      // They are upstream of it.
};
FailureAfterCut failureAfterCut(Request& request, const OpenStage& failure, NodeId node);

}  // namespace irnav
