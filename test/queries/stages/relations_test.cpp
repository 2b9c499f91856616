// One pass, two files: what each kind of rewrite is called, and where it leads.
#include "queries/stages/stage_testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kBefore = "01_before_0001.ir";
constexpr std::string_view kAfter = "02_after_0002.ir";

Stages pass(const std::string& before, const std::string& after) {
  return Stages("//- 01_before_0001.ir" + before + "\n//- 02_after_0002.ir" + after);
}

void expect(const Stages& stages, const std::string& from, std::string_view file, const std::string& to,
            const std::string& relation) {
  const Value matches = stages.follow(from, file);
  INFO(from << ": " << toJson(matches));
  CHECK_THAT(placesOf(matches), Catch::Matchers::UnorderedEquals(stages.places(to)));
  CHECK(column(matches, "relation") == Strings(matches.size(), relation));
  CHECK_FALSE(matches.at(0)["evidence"].string().empty());
}

Value diffOf(const Stages& stages) { return diff(stages.path(kBefore), stages.path(kAfter)); }

}  // namespace

TEST_CASE("a node is never followed by its number or its place") {
  const Stages stages = pass(R"(
  «x»%0(a) = ReLU(%para1_x)
  «y»%1(b) = ReLU(%para2_y)
  %2(c) = Sub(%0, %1)
  Return(%2))",
                             R"(
  «y2»%0(a) = ReLU(%para2_y)
  «x2»%1(b) = ReLU(%para1_x)
  %2(c) = Sub(%1, %0)
  Return(%2))");
  expect(stages, "x", kAfter, "x2", "same");
  expect(stages, "y2", kBefore, "y", "same");
  CHECK(diffOf(stages)["summary"] == "");
}

TEST_CASE("an inserted node is added, and changes its user's operands") {
  const Stages stages = pass(R"(
  «relu»%0(a) = ReLU(%para1_x) :: Float32 2
  «exp»%1(b) = Exp(%0) :: Float32 2
  Return(%1))",
                             R"(
  «relu2»%0(a) = ReLU(%para1_x) :: Float32 2
  «cast»%1(c) = Cast(%0, I64(42)) :: Float16 2
  «exp2»%2(b) = Exp(%1) :: Float16 2
  Return(%2))");
  expect(stages, "exp", kAfter, "exp2", "changed");
  expect(stages, "cast", kBefore, "relu", "gone");
  const Value result = diffOf(stages);
  CHECK(result["summary"] == "+1 Cast, ~1 Exp");
  CHECK(placesOf(result["added"]) == stages.places("cast"));
  CHECK(strings(result["changed"].at(0)["what"]) == Strings{"operands", "type"});
  CHECK(askForText("diff", Value::map({{"from", stages.path(kBefore)}, {"to", stages.path(kAfter)}}),
                   stages.path()) ==
        "+1 Cast  ~1 Exp\n"
        "- 01_before_0001.ir\n"
        "+ 02_after_0002.ir\n"
        "\n"
        "Default/fc-Dense\n"
        "  +     10  %1 = Cast  Float16 (2)\n"
        "  ~     13  %2 = Exp  Float16 (2)  operand 1: %0 (ReLU) → %1 (Cast); type Float32 → Float16\n");
}

TEST_CASE("constants, shapes and attributes each count as a change") {
  const Stages stages = pass(R"(
  %0(a) = Softmax(%para1_x, I64(0)) :: Float32 2 :: 1
  %1(b) = Exp(%0) :: Float32 2 :: 2
  %2(c) = Log(%1) primitive_attrs: {base: I64(2), shift: I64(0)} :: Float32 2 :: 3
  Return(%2))",
                             R"(
  %0(a) = Softmax(%para1_x, I64(1)) :: Float32 2 :: 1
  %1(b) = Exp(%0) :: Float32 4 :: 2
  %2(c) = Log(%1) primitive_attrs: {shift: I64(0), base: I64(10)} :: Float32 2 :: 3
  Return(%2))");
  const Value changed = diffOf(stages)["changed"];
  REQUIRE(changed.size() == 3);
  CHECK(strings(changed.at(0)["details"]) == Strings{"operand 2: I64(0) → I64(1)"});
  CHECK(strings(changed.at(1)["details"]) == Strings{"shape (2) → (4)"});
  CHECK(strings(changed.at(2)["details"]) == Strings{"base I64(2) → I64(10)"});
}

TEST_CASE("a removed node says where it went and offers its operand") {
  const Stages stages = pass(R"(
  %0(a) = ReLU(%para1_x)
  «cast»%1(b) = Cast(%0, I64(43))
  %2(c) = Exp(%1)
  Return(%2))",
                             R"(
  «relu»%0(a) = ReLU(%para1_x)
  %1(c) = Exp(%0)
  Return(%1))");
  expect(stages, "cast", kAfter, "relu", "gone");
  CHECK(stages.follow("cast", kAfter).at(0)["gone_in"]["name"] == "after");
}

TEST_CASE("equal nodes that were merged lead to the one that is left, and back to both") {
  const Stages stages = pass(R"(
  «both»«first»%0(a) = Square(%para1_x) :: Float32 2 :: 1
  «both»«second»%1(b) = Square(%para1_x) :: Float32 2 :: 2
  %2(c) = Sub(%0, %1)
  Return(%2))",
                             R"(
  «left»%0(a) = Square(%para1_x) :: Float32 2 :: 1
  %1(c) = Sub(%0, %0)
  Return(%1))");
  expect(stages, "first", kAfter, "left", "same");
  expect(stages, "second", kAfter, "left", "merged");
  expect(stages, "left", kBefore, "both", "merged");
  CHECK(diffOf(stages)["summary"] == "-1 Square");
}

TEST_CASE("a lowered operator is replaced, and its neighbours stay") {
  const Stages stages = pass(R"(
  «sum»%0(a) = SumExt(%para1_x, None) :: Float32 1 :: 5
  «muls»%1(b) = Muls(%0, F32(2)) :: Float32 1 :: 6
  «neg»%2(c) = Neg(%1) :: Float32 1 :: 7
  Return(%2))",
                             R"(
  «reduce»%0(d) = ReduceSum(%para1_x, (I64(0))) :: Float32 1 :: 5
  «mul»%1(e) = Mul(%0, Tensor(shape=[], dtype=Float32, value=2)) :: Float32 1 :: 6
  «neg2»%2(c) = Neg(%1) :: Float32 1 :: 7
  Return(%2))");
  expect(stages, "sum", kAfter, "reduce", "replaced");
  expect(stages, "mul", kBefore, "muls", "replaced");
  expect(stages, "neg", kAfter, "neg2", "same");
}

TEST_CASE("fused nodes lead to the fusion, and an expanded node to all its parts") {
  const std::string parts = R"(
  «matmul»%0(a) = MatMul(%para1_x, %para3_w) :: Float32 2 :: 5
  «bias»%1(b) = BiasAdd(%0, %para2_y) :: Float32 2 :: 6
  Return(%1))";
  const std::string whole = R"(
  «fused»%0(b) = FusedMatMulBiasAdd(%para1_x, %para3_w, %para2_y) :: Float32 2 :: 6
  Return(%0))";
  const Stages fusion = pass(parts, whole);
  expect(fusion, "matmul", kAfter, "fused", "replaced");
  expect(fusion, "bias", kAfter, "fused", "replaced");
  CHECK(column(pass(whole, parts).follow("fused", kAfter), "op") == Strings{"BiasAdd", "MatMul"});
}

TEST_CASE("inlining splits a node into one copy for each caller") {
  const Stages stages = pass(R"(
subgraph @scale_2(«parameter»%para4_v) {
  «shared»%0(r) = Rsqrt(%para4_v)
  Return(%0)
}
subgraph @net_1() {
  «own»%0(a) = Rsqrt(%para3_w)
  %1(b) = call @scale_2(%para1_x)
  «call»%2(c) = call @scale_2(%para2_y)
  %3(d) = Select(%0, %1, %2)
  Return(%3)
})",
                             R"(
  «copy»%0(r) = Rsqrt(%para1_x)
  «own2»%1(r) = Rsqrt(%para3_w)
  «copy»«second»%2(r) = Rsqrt(%para2_y)
  %3(d) = Select(%1, %0, %2)
  Return(%3))");
  expect(stages, "shared", kAfter, "copy", "split");
  expect(stages, "own", kAfter, "own2", "same");
  expect(stages, "second", kBefore, "shared", "changed");
  expect(stages, "call", kAfter, "second", "replaced");
  CHECK(column(stages.follow("parameter", kAfter), "name") == Strings{"%para1_x", "%para2_y"});
}

TEST_CASE("inlining is seen through partial applications, decided branches and tuples") {
  const Stages stages = pass(R"(
subgraph @left_2(%para4_a, %para5_b) {
  «left»%0(r) = Sub(%para4_a, %para5_b)
  %1(t) = MakeTuple(%para4_a, %0)
  Return(%1)
}
subgraph @net_1() {
  %0(p) = Partial(@left_2, %para1_x)
  %1(s) = Switch(Bool(1), %0, ValueProblem[DeadNode])
  %2(t) = %1(%para2_y)
  %3(i) = TupleGetItem(%2, I64(1))
  «outer»%4(r) = Sub(%3, %para2_y)
  %5(r) = Sub(%4, %para2_y)
  Return(%5)
})",
                             R"(
  «left2»%0(r) = Sub(%para1_x, %para2_y)
  «outer2»%1(r) = Sub(%0, %para2_y)
  %2(r) = Sub(%1, %para2_y)
  Return(%2))");
  expect(stages, "left", kAfter, "left2", "changed");
  expect(stages, "outer", kAfter, "outer2", "changed");
}

TEST_CASE("a closure keeps the values of the call that made it") {
  const Stages stages = pass(R"(
subgraph @make_2(%para4_v) {
  Return(@inner_3)
}
subgraph @inner_3 parent: [subgraph @make_2]() {
  «inner»%0(r) = Neg($(@make_2:para4_v))
  Return(%0)
}
subgraph @net_1() {
  %0(f) = call @make_2(%para1_x)
  %1(g) = call @make_2(%para2_y)
  «first»%2(a) = %0()
  %3(b) = %1()
  %4(c) = Sub(%2, %3)
  Return(%4)
})",
                             R"(
  «copy»%0(r) = Neg(%para2_y)
  «copy»«ofX»%1(r) = Neg(%para1_x)
  %2(c) = Sub(%1, %0)
  Return(%2))");
  expect(stages, "inner", kAfter, "copy", "split");
  expect(stages, "first", kAfter, "ofX", "replaced");
}

TEST_CASE("a recomputed copy is part of a split") {
  const Stages stages = pass(R"(
  «act»%0(a) = GeLU(%para1_x) :: Float32 2 :: 3
  %1(b) = Exp(%0)
  %2(c) = Mul(%1, %0)
  Return(%2))",
                             R"(
  «copy»%0(a) = GeLU(%para1_x) :: Float32 2 :: 3
  %1(b) = Exp(%0)
  %2(d) = Depend(%para1_x, %1)
  «copy»%3(a) = GeLU(%2) :: Float32 2 :: 3
  %4(c) = Mul(%1, %3)
  Return(%4))");
  expect(stages, "act", kAfter, "copy", "split");
  CHECK(placesOf(stages.follow("act", kAfter)) == stages.places("copy"));  // the original first
}

TEST_CASE("a recomputed copy needs neither id nor source line") {
  const Stages stages = pass(R"(
  «from»%0(a) = ReLU(%para1_x) cnode_primal_attrs: {unique_id: "1"} :: Float32 2 :: 1
  %1(b) = Exp(%0) :: Float32 2 :: 2
  %2(c) = ReluGrad(%1, %0) :: Float32 2 :: 3
  Return(%2))",
                             R"(
  «both»%0(a) = ReLU(%para1_x) cnode_primal_attrs: {unique_id: "1"} :: Float32 2 :: 1
  %1(b) = Exp(%0) :: Float32 2 :: 2
  %2(d) = Depend(%para1_x, %1) :: Float32 2
  «both»«copy»%3(e) = ReLU(%2) cnode_attrs: {duplicated: Bool(1)} :: Float32 2
  %4(c) = ReluGrad(%1, %3) :: Float32 2 :: 3
  Return(%4))");
  expect(stages, "from", kAfter, "both", "split");
  expect(stages, "copy", kBefore, "from", "changed");
}

TEST_CASE("tuple operators that become kernels are replaced") {
  const Stages stages = pass(R"(
  %0(a) = Shape(%para1_x)
  «item»%1(b) = TupleGetItem(%0, I64(0))
  «tuple»%2(c) = MakeTuple(I64(1), %1)
  %3(CNode_5) = Zeros(%2)
  Return(%3))",
                             R"(
  %0(a) = Shape(%para1_x)
  «item2»%1(d) = RealTupleGetItem(%0, I64(0))
  «tuple2»%2(e) = RealMakeTuple(I64(1), %1)
  %3(CNode_5) = Zeros(%2)
  Return(%3))");
  expect(stages, "item", kAfter, "item2", "replaced");
  expect(stages, "tuple", kAfter, "tuple2", "replaced");
}

TEST_CASE("look-alikes are told apart by their users") {
  const Stages stages = pass(R"(
  «forExp»%0(a) = Dropout(%para1_x)
  %1(a) = Dropout(%para1_x)
  %2(b) = Exp(%0)
  %3(c) = Log(%1)
  %4(d) = Add(%2, %3)
  Return(%4))",
                             R"(
  %0(a) = Dropout(%para1_x)
  %1(c) = Log(%0)
  «target»%2(a) = Dropout(%para1_x)
  %3(b) = Exp(%2)
  %4(d) = Add(%3, %1)
  Return(%4))");
  expect(stages, "forExp", kAfter, "target", "same");
}

TEST_CASE("look-alikes that nothing tells apart are only candidates") {
  const Stages stages = pass(R"(
  «twin»%0(a) = Print(%para1_x)
  %1(a) = Print(%para1_x)
  Return(%para2_y))",
                             R"(
  %0(n) = Neg(%para2_y)
  «twins»%1(a) = Print(%para1_x)
  «twins»%2(a) = Print(%para1_x)
  «twins»%3(a) = Print(%para1_x)
  Return(%0))");
  expect(stages, "twin", kAfter, "twins", "candidate");
}

TEST_CASE("ids outweigh structure within a run") {
  const Stages stages = pass(R"(
  «first»%0(a) = Print(%para1_x) cnode_primal_attrs: {unique_id: "7"}
  %1(a) = Print(%para1_x) cnode_primal_attrs: {unique_id: "8"}
  Return(%para2_y))",
                             R"(
  %0(a) = Print(%para1_x) cnode_primal_attrs: {unique_id: "8"}
  «target»%1(a) = Print(%para1_x) cnode_primal_attrs: {unique_id: "7"}
  Return(%para2_y))");
  expect(stages, "first", kAfter, "target", "same");
}

TEST_CASE("a chain of effects is not walked by position") {
  const Stages stages = pass(R"(
  %0(l) = Load(%para3_w, UMonad[U])
  %1(u) = UpdateState(UMonad[U], %0)
  %2(s) = Assign(%para3_w, %para1_x, %1)
  «afterAssign»%3(u) = UpdateState(%1, %2)
  %4(p) = Print(%para2_y, %3)
  %5(u) = UpdateState(%3, %4)
  %6(d) = Depend(%0, %5)
  Return(%6))",
                             R"(
  %0(l) = Load(%para3_w, UMonad[U])
  %1(u) = UpdateState(UMonad[U], %0)
  %2(s) = Assign(%para3_w, %para1_x, %1)
  «target»%3(u) = UpdateState(%1, %2)
  %4(d) = Depend(%0, %3)
  Return(%4))");
  expect(stages, "afterAssign", kAfter, "target", "same");
  CHECK(diffOf(stages)["summary"] == "-1 Print, -1 UpdateState, ~1 Depend");
}

TEST_CASE("subgraphs and their parameters are followed through cloning") {
  const Stages stages = pass(R"(
subgraph «graph»@f_2(%para4_a, «b»%para5_b) {
  %0(r) = Sub(%para4_a, %para5_b)
  Return(%0)
}
subgraph @net_1() {
  %0(c) = call @f_2(%para1_x, %para2_y)
  Return(%0)
})",
                             R"(
subgraph @net_1() {
  %0(c) = call @9_f_31(%para1_x, %para2_y)
  Return(%0)
}
subgraph «graph2»@9_f_31(%para7_a, «b2»%para8_b) {
  %0(r) = Sub(%para7_a, %para8_b)
  Return(%0)
})");
  expect(stages, "graph", kAfter, "graph2", "same");
  expect(stages, "b2", kBefore, "b", "same");
  CHECK(diffOf(stages)["summary"] == "");
}

}  // namespace irnav::testing
