// Why a run failed: the error, the node, and where its operands came from.
#pragma once

#include "analysis/flow/failure.h"
#include "queries/failed_pass.h"
#include "queries/operand_origins.h"
#include "queries/symptoms/failed_kernel.h"
#include "queries/verify.h"

namespace irnav {

struct ExplainArguments {
  Place at;
  bool all = false;
  std::vector<std::string> map = {};
};

// A node that the compiler was evaluating when it failed.
struct StackStep : NodeInfo {
  bool library = false;
  std::optional<uint32_t> depth = {};
};

struct EnclosingStep : StackStep, TracedInputs {};

// A node that fits what the log says, or one that went wrong before the node that failed.
struct Suspect : NodeInfo {
  std::optional<Finding> fault = {};
};

// An operator whose strategy the compiler would not take.
struct RefusedStrategy {
  std::string name;  // as in the log: MatMulInfo33
  std::string op;
  Strategy strategy;
};

struct Explanation : TracedInputs {
  std::string path;
  std::string message;
  std::string raisedIn;
  std::optional<StackStep> node;
  Listing<StackStep> stack;
  std::optional<FrameInfo> source;
  std::optional<FrameInfo> calledFrom;
  std::optional<std::vector<BranchResult>> branches;
  std::optional<EnclosingStep> within;
  std::optional<std::vector<Repeat>> repeats;
  std::optional<FrameInfo> nodeSource;
  bool isCycle = false;
  Listing<Suspect> candidates;
  std::optional<RefusedStrategy> refused;
  std::optional<FailedPass> pass;
  std::optional<FailedKernel> kernel;
  bool stale = false;

  // These are set where a log was read.
  std::optional<Place> log;
  std::vector<FrameInfo> traceback;
  std::string missingDump;
};

namespace query {
std::optional<Explanation> explain(Request& request, const ExplainArguments& arguments);
}

}  // namespace irnav
