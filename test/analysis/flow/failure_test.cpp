#include "analysis/flow/failure.h"

#include "analysis/flow/lineage.h"
#include "analysis/matching/read_stage.h"
#include "testing/failure_fixture.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

struct FailedStage : ReadStage {
  explicit FailedStage(std::string_view graphs)
      : ReadStage(Source::fromText(failureDump(graphs))), stack(dump.failure().value_or(Failure()).stack) {}

  // Of the first operand of the node that failed.
  LineageEnd endOfOperand() const {
    const Program stage = program();
    const CallGraph calls(stage, Task());
    const NodeId operand = dump.operand(stack.back().node, 0);
    return endOf(stage, calls, lineageOf(stage, calls, Evaluation(stage, calls), operand, Task()));
  }

  std::vector<Failure::Step> stack;
};

std::string failingInHelper(std::string_view call) {
  return "subgraph @main() {  @1\n> 0\n  %0(r) = " + std::string(call) + R"(  @2
  Return(%0)
}
subgraph @helper(%para0_v) {  @L1
> 1
  %0(r) = raise(%para0_v)  :: Int64 -> null  @L2
  Return(%0)
})";
}

}  // namespace

TEST_CASE("a failure inside an operator's implementation is enclosed by that operator") {
  const FailedStage failed(R"(subgraph @main() {  @1
  %0(y) = Exp(%para1_x)  :: 2, 4 -> 2, 4  @2
> 0
  %1(r) = S_Prim_getitem(%0, I64(9))  :: 2, 4; Int64 -> null  @3
  Return(%1)
}
subgraph @helper(%para0_v) {  @L1
> 1
  %0(r) = raise(%para0_v)  :: Int64 -> null  @L2
  Return(%0)
})");
  const Enclosure outer = enclosureOf(failed.program(), failed.stack, true).value_or(Enclosure{kNone});
  CHECK(outer.step == 0);
  CHECK(outer.isOperator);
}

TEST_CASE("a check in a library is enclosed by the user's call, unless it shows a tensor itself") {
  const FailedStage failed(failingInHelper("call @helper(I64(3))  :: Int64 -> null"));
  const Enclosure outer = enclosureOf(failed.program(), failed.stack, false).value_or(Enclosure{kNone, true});
  CHECK(outer.step == 0);
  CHECK_FALSE(outer.isOperator);
  CHECK_FALSE(enclosureOf(failed.program(), failed.stack, true).has_value());
}

TEST_CASE("a lineage that ends at a parameter says what was passed to it") {
  const FailedStage constant(failingInHelper("call @helper(I64(3))  :: Int64 -> null"));
  CHECK(constant.endOfOperand().constantAt == constant.stack[0].node);
  const FailedStage unknown(failingInHelper("call @unprinted()"));
  CHECK(unknown.endOfOperand().argumentUnknown);
}

}  // namespace irnav::testing
