#include <fmt/format.h>

#include "analysis/shapes/inferring.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

TEST_CASE("each call has its own result, and the callee's nodes keep what holds for all") {
  const Inferred inferred(programText({"(2, 3)", "(5, 3)"}, "call @f(%a)\ncall @f(%b)\nMakeTuple(%0, %1)", R"(
subgraph @f(%para3_x) {
  %0(y) = Transpose(%para3_x, (I64(1), I64(0)))
  Return(%0)
})"));
  CHECK(inferred.result() == "[Float32 (3, 2), Float32 (3, 5)]");
  CHECK(inferred.at("Transpose") == "Float32 (3, -1)");
}

TEST_CASE("a function keeps what it captured and what was bound to it, through a tuple") {
  const Inferred inferred(programText({"(2, 3)", "(3, 5)", "(5, 7)"},
                                      "Partial(@f, %a)\nMakeTuple(%c, %0)\nTupleGetItem(%1, I64(1))\n%2(%c)",
                                      R"(
subgraph @f parent: [subgraph @main](%para4_x, %para5_y) {
  %0(y) = MatMul(%para4_x, $(@main:para2_b), Bool(0), Bool(0))
  %1(z) = MatMul(%0, %para5_y, Bool(0), Bool(0))
  Return(%1)
})"));
  CHECK(inferred.result() == "Float32 (2, 7)");
}

TEST_CASE("a size that changes in a loop is unknown, and the others stay") {
  const Inferred inferred(programText({"(2, 3)", "Bool ()"}, "call @head(%a)", R"(
subgraph @head parent: [subgraph @main](%para3_x) {
  %0(arm) = Switch($(@main:para2_b), @body, @after)
  %1(y) = %0()
  Return(%1)
}
subgraph @body parent: [subgraph @head]() {
  %0(longer) = Tile($(@head:para3_x), (I64(2), I64(1)))
  %1(y) = call @head(%0)
  Return(%1)
}
subgraph @after parent: [subgraph @head]() {
  %0(y) = ReLU($(@head:para3_x))
  Return(%0)
})"));
  CHECK(inferred.result() == "Float32 (-1, 3)");
  CHECK(inferred.inference.complete);
}

TEST_CASE("an operator without a rule takes the dump's word only for operands that are as the dump states") {
  constexpr std::string_view kBody = "ReLU(%a)\n-> (2, 3)\nMystery(%0)\n-> (7)\nNeg(%1)";
  const Inferred asStated(programText({"(2, 3)"}, kBody));
  CHECK(asStated.result() == "Float32 (7)");
  CHECK(asStated.inference.grounds[asStated.nodeOf("Mystery")] == Grounds::Stated);

  // In a stage that is cut over two ranks, the ReLU has half of what the dump states.
  const Inferred cut(programText({"(2, 3)"}, R"(
      _VirtualDataset(%a) {in_strategy: ((2, 1))}
      TupleGetItem(%0, I64(0))
      -> (4, 3)
      ReLU(%1)
      -> (4, 3)
      Mystery(%2)
      -> (7)
      Neg(%3))"));
  CHECK(cut.at("ReLU") == "Float32 (2, 3)");
  CHECK(cut.result() == "?");
}

TEST_CASE("calls that unfold without end are cut short") {
  std::string graphs;
  constexpr int kLevels = 40;
  for (int level = 0; level < kLevels; ++level) {
    graphs += fmt::format(
        "subgraph @g{0}(%para{2}_x) {{\n  %0(y) = call @g{1}(%para{2}_x)\n  %1(z) = call @g{1}(%0)\n  "
        "Return(%1)\n}}\n",
        level, level + 1, level + 2);
  }
  graphs += fmt::format("subgraph @g{}(%para99_x) {{\n  Return(%para99_x)\n}}\n", kLevels);
  const Inferred inferred(programText({"(2)"}, "call @g0(%a)", graphs));
  CHECK_FALSE(inferred.inference.complete);
  CHECK(inferred.result() == "?");
}

TEST_CASE("a collective is listed once for each call, but not again for the differentiated copy") {
  const Inferred inferred(
      programText({"(2)"}, "call @f(%a)\ncall @f(%0)\nJ(@f)\n%2(%a)\nTupleGetItem(%3, I64(0))", R"(
subgraph @f(%para2_x) {
  %0(y) = AllReduce(%para2_x) primitive_attrs: {group: "g"}
  Return(%0)
})"));
  CHECK(inferred.inference.exchanges.size() == 2);
  CHECK(inferred.result() == "Float32 (2)");
}

}  // namespace
}  // namespace irnav::testing
