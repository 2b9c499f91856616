// The node whose kernel failed while it ran, or all that could have.
#pragma once

#include "model/error_log.h"
#include "queries/common/nodes.h"
#include "queries/common/request.h"

namespace irnav {

struct FailedKernel {
  enum class Evidence : uint8_t {
    Named,     // The log has its full name.
    Numbers,   // The numbers of the error rule the operator's other nodes out.
    Operator,  // All the operator's nodes are left.
    NoFit,     // The numbers rule them all out, or there are none.
    NoDump,
  };
  std::string op;
  Evidence evidence = Evidence::NoDump;
  size_t ofOperator = 0;  // This is how many nodes have the operator.
};

struct FittingNode : NodeInfo {
  Listing<Operand> operands = {};
  std::optional<FrameInfo> localSource = {};
};

struct KernelSuspects : FailedKernel {
  Listing<FittingNode> nodes = {};
};

// Nothing if the error is not a kernel's.
std::optional<KernelSuspects> suspectsOfLog(Request& request, const std::string& logPath, const ErrorLog& log,
                                            const std::vector<std::string>& map);

}  // namespace irnav
