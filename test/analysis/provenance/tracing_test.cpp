// The true line and Cell of a node, where the dump prints another call's.
#include <filesystem>

#include "sketch.h"

using namespace irnav;
using namespace irnav::testing;

namespace {

constexpr std::string_view kTwoCells = R"(
def construct(self, x):
    x = ops.exp(x)
    x = ops.exp(x)
    return self.inner(x)
def construct(self, x):
    x = ops.exp(input=x)
    return helper(x)
def helper(x):
    return ops.exp(x))";

// Every Exp claims line 3 and the top Cell, as the first copy that the compiler made.
constexpr std::string_view kTwoCellsRun = R"(
//- 01_type_inference_0001.ir
# IR entry: @1_Net_construct_1
%para1_x: <Tensor[Float32], (2)>
subgraph @2_exp_2(%para2_x) { // f1~2
  «function»%0(CNode_1) = Exp(%para2_x) // net-Net 1~4 3 f1~2 f2
  Return(%0) // net-Net 1~4 3 f1~2 f2
}
subgraph @3_UnpackCall_3(%para3_f, %para4_arguments) {
  %0(CNode_2) = TupleGetItem(%para4_arguments, I64(0)) // -
  %1(CNode_3) = call @2_exp_2(%0) // -
  Return(%1) // -
}
subgraph @4_helper_4(%para5_x) { // 8~9
  %0(CNode_4) = call @2_exp_2(%para5_x) // net-Net 8~9 9
  Return(%0) // net-Net 8~9 9
}
subgraph @5_Inner_construct_5(%para6_x) { // 5~7
  %0(CNode_5) = MakeTuple(%para6_x) // net-Net/inner-Inner 1~4 4 5~7 6
  %1(CNode_6) = call @3_UnpackCall_3(@2_exp_2, %0) // -
  %2(CNode_7) = call @4_helper_4(%1) // net-Net/inner-Inner 1~4 4 5~7 7
  Return(%2) // net-Net/inner-Inner 1~4 4 5~7 7
}
subgraph @1_Net_construct_1() { // 1~4
  %0(x) = call @2_exp_2(%para1_x) // net-Net 1~4 2
  %1(x) = call @2_exp_2(%0) // net-Net 1~4 3
  %2(CNode_8) = call @5_Inner_construct_5(%1) // net-Net 1~4 4
  Return(%2) // net-Net 1~4 4
}
//- 21_validate_0002.ir
# IR entry: @1_Net_construct_9
%para1_x: <Tensor[Float32], (2)>
subgraph @1_Net_construct_9() { // 1~4
  «first»%0(CNode_1) = Exp(%para1_x) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  «second»%1(CNode_1) = Exp(%0) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  «cast»%2(CNode_9) = Cast(%1, I64(42)) // -
  «keyword»%3(CNode_1) = Exp(%2) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  «helper»%4(CNode_1) = Exp(%3) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  «of helper»%5(CNode_10) = Mul(F32(1), %4) cnode_primal_attrs: {forward_unique_id: "7"} // ∇net-Net/Grad_Exp 1~4 3 f1~2 f2
  «of keyword»%6(CNode_11) = Mul(%5, %3) cnode_primal_attrs: {forward_unique_id: "7"} // ∇net-Net/Grad_Exp 1~4 3 f1~2 f2
  «of second»%7(CNode_12) = Mul(%6, %1) cnode_primal_attrs: {forward_unique_id: "7"} // ∇net-Net/Grad_Exp 1~4 3 f1~2 f2
  «of first»%8(CNode_13) = Mul(%7, %0) cnode_primal_attrs: {forward_unique_id: "7"} // ∇net-Net/Grad_Exp 1~4 3 f1~2 f2
  Return(%8) // - 1~4 4
}
//- graph_build_0_0003.ir
# IR entry: @kernel_graph0
%para1_x: <Tensor[Float32], (2)>
subgraph @kernel_graph0() {
  «kernel»%0(CNode_1) = Exp(%para1_x) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  %1(CNode_1) = Exp(%0) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  %2(CNode_9) = Cast(%1, I64(42)) // -
  «inner kernel»%3(CNode_1) = Exp(%2) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  %4(CNode_1) = Exp(%3) cnode_primal_attrs: {unique_id: "7"} // net-Net 1~4 3 f1~2 f2
  Return(%4) // -
})";

std::vector<std::string> foundBy(const Sketch& run, std::string_view condition, std::string_view value) {
  return placesOf(ask(
      "find", Value::map({{"path", run.path("21_validate_0002.ir")}, {"op", "Exp"}}).set(condition, value)));
}

}  // namespace

TEST_CASE("each copy of a shared function gets the line and Cell of its own call") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  CHECK(run.origin("first") == "2 []");
  CHECK(run.origin("second") == "3 []");
  CHECK(run.origin("keyword") == "6 [inner]");
  CHECK(run.origin("helper") == "9 [inner]");
  CHECK(run.origin("kernel") == "2 []");
  CHECK(run.origin("inner kernel") == "6 [inner]");
  CHECK(linesOf(ask("source", run.at("helper"))) == std::vector{2, 9, 7, 4});
  CHECK(run.describe("helper")["scope"] == Value("Default/net-Net"));
}

TEST_CASE("a node of a function that is not yet inlined has the lines of all its calls") {
  const Value node = Sketch(kTwoCells, kTwoCellsRun).describe("function");
  CHECK(linesOf(node["sources"]) == std::vector{2, 3, 6, 9});
  CHECK(node["source"]["shared"].flag());
  CHECK_FALSE(node.has("cell"));
}

TEST_CASE("gradients with one id get the lines of their own forward nodes") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  CHECK(run.origin("of helper") == "9 [inner]");
  CHECK(run.origin("of keyword") == "6 [inner]");
  CHECK(run.origin("of second") == "3 []");
  CHECK(run.origin("of first") == "2 []");
  CHECK(run.describe("of first")["source"]["origin"] == Value("forward"));
}

TEST_CASE("an inserted node has the line of the node that it serves, and says so") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  CHECK(run.origin("cast") == "6 [inner]");
  CHECK(run.describe("cast")["source"]["origin"] == Value("served"));
  CHECK(run.describe("cast")["serves"]["line"] == run.at("keyword")["line"]);
}

TEST_CASE("without the early stage, a line that may be borrowed is doubtful") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  REQUIRE(run.origin("first") == "2 []");
  std::filesystem::remove(run.path("01_type_inference_0001.ir"));
  for (const char* marker : {"first", "keyword", "of first", "cast", "kernel"})
    CHECK(run.origin(marker) == "3?");
}

TEST_CASE("search, counts and the tree of scopes go by the true line and Cell") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  CHECK(foundBy(run, "source", "net.py:2") == run.places("first"));
  CHECK(foundBy(run, "source", "net.py:8") == run.places("helper"));
  CHECK(foundBy(run, "text", "exp(input=") == run.places("keyword"));
  CHECK(foundBy(run, "cell", "inner") == std::vector{run.places("keyword")[0], run.places("helper")[0]});
  CHECK(foundBy(run, "cell", "inn").empty());

  Value stage = Value::map({{"path", run.path("21_validate_0002.ir")}});
  CHECK(contains(askForText("scopes", stage), "inner-Inner"));
  CHECK(contains(askForText("graph", run.at("first")), "net.py:2"));
  CHECK(contains(askForText("history", run.at("kernel")), "net.py:2"));
  const Value busiest = ask("ops", stage.set("by", "source")).at(0);
  CHECK(busiest["source"]["line"] == Value(6));
  CHECK(busiest["count"] == Value(3));
}

TEST_CASE("a quick show reads no other stage, and has the lines once they are known") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  Workspace workspace;
  const Value line = run.at("kernel")["line"];
  const auto row = [&](bool quick) {
    return Value(
        ask(workspace, "show",
            Value::map(
                {{"path", run.at("kernel")["path"]}, {"first", line}, {"last", line}, {"quick", quick}}))
            .at(0));
  };
  CHECK(row(true)["pending"].flag());
  CHECK_FALSE(row(true).has("source"));
  CHECK(workspace.usage().scans == 1);
  CHECK(row(false)["source"]["line"] == Value(2));
  CHECK(row(true) == row(false));
}

TEST_CASE("a file beside the dump is the source only if it holds most of the quoted lines") {
  const Sketch run(kTwoCells, kTwoCellsRun);
  run.write("net.py", "import other\n    x = ops.exp(x)\n");
  CHECK(run.describe("first")["source"]["path"] == Value("/work/net.py"));
  run.write("net.py", kTwoCells.substr(1));
  CHECK(run.describe("first")["source"]["path"] == Value(run.path("net.py")));
}

TEST_CASE("merged calls give a node several lines, and the arms of a branch do not") {
  const Sketch run(R"(
def construct(self, x):
    a = ops.exp(x)
    b = ops.exp(x)
    if a + b:
        return ops.exp(a)
    return ops.exp(a))",
                   R"(
//- 01_type_inference_0001.ir
# IR entry: @1_Net_construct_1
%para1_x: <Tensor[Float32], (2)>
subgraph @2_exp_2(%para2_x) { // f1~2
  %0(CNode_1) = Exp(%para2_x) // - 1~6 2 f1~2 f2
  Return(%0) // - 1~6 2 f1~2 f2
}
subgraph @3_✓Net_construct_3 parent: [subgraph @1_Net_construct_1]() { // 1~6
  %0(CNode_2) = call @2_exp_2($(@1_Net_construct_1:a)) // - 1~6 5
  Return(%0) // - 1~6 5
}
subgraph @4_✗Net_construct_4 parent: [subgraph @1_Net_construct_1]() { // 1~6
  %0(CNode_3) = call @2_exp_2($(@1_Net_construct_1:a)) // - 1~6 6
  Return(%0) // - 1~6 6
}
subgraph @1_Net_construct_1() { // 1~6
  %0(a) = call @2_exp_2(%para1_x) // - 1~6 2
  %1(b) = call @2_exp_2(%para1_x) // - 1~6 3
  %2(CNode_4) = Add(%0, %1) // - 1~6 4
  %3(CNode_5) = Switch(%2, @3_✓Net_construct_3, @4_✗Net_construct_4) // - 1~6 4
  %4(CNode_6) = %3() // - 1~6 4
  Return(%4) // - 1~6 4
}
//- 21_validate_0002.ir
# IR entry: @1_Net_construct_9
%para1_x: <Tensor[Float32], (2)>
subgraph @4_✗Net_construct_8(%para2_a) { // 1~6
  «else»%0(CNode_1) = Exp(%para2_a) // - 1~6 2 f1~2 f2
  Return(%0) // - 1~6 6
}
subgraph @3_✓Net_construct_7(%para3_a) { // 1~6
  «then»%0(CNode_1) = Exp(%para3_a) // - 1~6 2 f1~2 f2
  Return(%0) // - 1~6 5
}
subgraph @1_Net_construct_9() { // 1~6
  «merged»%0(CNode_1) = Exp(%para1_x) // - 1~6 2 f1~2 f2
  %1(CNode_4) = Add(%0, %0) // - 1~6 4
  %2(CNode_7) = Partial(@3_✓Net_construct_7, %0) // - 1~6 4
  %3(CNode_8) = Partial(@4_✗Net_construct_8, %0) // - 1~6 4
  %4(CNode_5) = Switch(%1, %2, %3) // - 1~6 4
  %5(CNode_6) = %4() // - 1~6 4
  Return(%5) // - 1~6 4
})");
  CHECK(run.origin("merged") == "2 []");
  CHECK(linesOf(run.describe("merged")["sources"]) == std::vector{2, 3});
  CHECK(run.origin("then") == "5 []");
  CHECK(run.origin("else") == "6 []");
}

TEST_CASE("without scopes, Cells are named by their calls and weights, and a reused graph has several") {
  const Sketch run(R"(
def construct(self, x):
    x = self.heads["a"](x)
    x = self.stack[pick](x)
    for layer in self.layers:
        x = layer(x)
    return x)",
                   R"(
//- 01_type_inference_0001.ir
# IR entry: @1_Net_construct_1
%para1_x: <Tensor[Float32], (2)>
%para2_stack.3.weight: <Ref[Tensor[Float32]], (2), ref_key=stack.3.weight>  :  has_default
subgraph @2_Tanh_construct_2(%para3_x) { // c1~2
  %0(CNode_1) = Tanh(%para3_x) // - c1~2 c2
  Return(%0) // - c1~2 c2
}
subgraph @3_Scale_construct_3 parent: [subgraph @1_Net_construct_1](%para4_x) { // c1~2
  %0(CNode_2) = Mul(%para4_x, $(@1_Net_construct_1:para2_stack.3.weight)) // - c1~2 c2
  Return(%0) // - c1~2 c2
}
subgraph @4_CR_Sin_construct_4(%para5_x) { // c1~2
  %0(CNode_3) = Sin(%para5_x) // - c1~2 c2
  Return(%0) // - c1~2 c2
}
subgraph @5_↻Net_construct_5(%para6_x) { // 1~6
  %0(x) = call @4_CR_Sin_construct_4(%para6_x) // - 1~6 5
  Return(%0) // - 1~6 4~5
}
subgraph @1_Net_construct_1() { // 1~6
  %0(x) = call @2_Tanh_construct_2(%para1_x) // - 1~6 2
  %1(x) = call @3_Scale_construct_3(%0) // - 1~6 3
  %2(x) = call @5_↻Net_construct_5(%1) // -
  %3(x) = call @5_↻Net_construct_5(%2) // -
  Return(%3) // - 1~6 6
}
//- 21_validate_0002.ir
# IR entry: @1_Net_construct_9
%para1_x: <Tensor[Float32], (2)>
%para2_stack.3.weight: <Ref[Tensor[Float32]], (2), ref_key=stack.3.weight>  :  has_default
subgraph @4_CR_Sin_construct_8(%para3_x) { // c1~2
  «reused»%0(CNode_3) = Sin(%para3_x) // - c1~2 c2
  Return(%0) // - c1~2 c2
}
subgraph @1_Net_construct_9() { // 1~6
  «by call»%0(CNode_1) = Tanh(%para1_x) // - c1~2 c2
  «by weight»%1(CNode_2) = Mul(%0, %para2_stack.3.weight) // - c1~2 c2
  %2(x) = call @4_CR_Sin_construct_8(%1) // - 1~6 5
  %3(x) = call @4_CR_Sin_construct_8(%2) // - 1~6 5
  Return(%3) // - 1~6 6
})");
  CHECK(run.origin("by call") == "2 [heads.a]");
  CHECK(run.origin("by weight") == "3 [stack.3]");
  CHECK(run.origin("reused") == "5");
  CHECK(run.describe("reused")["cells"] == Value::list({"layers.0", "layers.1"}));
}

TEST_CASE("a method that is called with keywords has no frames, so its line is read off its neighbours") {
  const Sketch run(R"(
def construct(self, x):
    x = x - x.mean(0, keep_dims=True)
    y = x.sum(0, keepdims=True)
    return -y)",
                   R"(
//- 01_type_inference_0001.ir
# IR entry: @1_Net_construct_1
%para1_x: <Tensor[Float32], (2)>
subgraph @2_deprecated_tensor_mean_2(%para2_x) { // f1~2
  «quoted»%0(CNode_1) = ReduceMean(%para2_x) // - f1~2 f2
  Return(%0) // - f1~2 f2
}
subgraph @3_deprecated_tensor_sum_3(%para3_x) { // f1~2
  «lost»%0(CNode_2) = ReduceSum(%para3_x) // - f1~2 f2
  Return(%0) // - f1~2 f2
}
subgraph @1_Net_construct_1() { // 1~4
  %0(CNode_3) = call @2_deprecated_tensor_mean_2(%para1_x) // -
  %1(x) = Sub(%para1_x, %0) // - 1~4 2
  %2(CNode_4) = call @3_deprecated_tensor_sum_3(%1) // -
  %3(CNode_5) = Neg(%2) // - 1~4 4
  Return(%3) // - 1~4 4
})");
  CHECK(run.origin("quoted") == "2 []");
  CHECK(run.origin("lost") == "4? []");
}

TEST_CASE("a fused kernel has the lines of its body, and a collective those of the operator that it serves") {
  const Sketch run("def construct(self, x):\n    x = x @ x\n    x = -x\n    x = abs(x)\n    return x * x", R"(
//- graph_build_0_0003.ir
# IR entry: @kernel_graph0
%para1_x: <Tensor[Float32], (2)>
subgraph @kernel_graph0() {
  %0(CNode_1) = MatMul(%para1_x, %para1_x) // - 1~5 2
  «finishing»%1(CNode_2) = AllReduce(%0) {instance name: forward_op_1} // -
  %2(CNode_3) = Neg(%1) primitive_attrs: {gen_strategy: ((2))} // - 1~5 3
  «moving»%3(CNode_4) = AllGather(%2) {instance name: redistribution_op_2} // -
  «fused»%4(CNode_5) = call @fused_1(%3) // -
  Return(%4) // -
}
subgraph attr:
graph_kernel: "Abs_Mul_fusion"
subgraph @fused_1(%para2_x) {
  %0(CNode_6) = Abs(%para2_x) // - 1~5 4
  %1(CNode_7) = Mul(%0, %0) // - 1~5 5
  Return(%1) // -
})");
  CHECK(run.origin("finishing") == "2");
  CHECK(run.origin("moving") == "3");
  CHECK(linesOf(run.describe("fused")["sources"]) == std::vector{4, 5});
  CHECK(run.describe("fused")["source"]["origin"] == Value("fused"));
}

TEST_CASE("a recomputed copy has the line of its original, not of its reader") {
  const Sketch run("def construct(self, x):\n    x = softmax(x)\n    return x * x", R"(
# IR entry: @1_Net_construct_9
%para1_x: <Tensor[Float32], (2)>
subgraph @1_Net_construct_9() { // 1~3
  %0(CNode_1) = Softmax(%para1_x) cnode_attrs: {recompute_id: I64(4)} // net-Net 1~3 2
  «copy»%1(CNode_2) = Softmax(%para1_x) cnode_attrs: {recompute_id: I64(4), duplicated: Bool(1)} // -
  %2(CNode_3) = Mul(%0, %1) // net-Net 1~3 3
  Return(%2) // net-Net 1~3 3
})");
  CHECK(run.describe("copy")["source"]["line"] == 2);
}
