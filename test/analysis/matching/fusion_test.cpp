#include "analysis/matching/matching.h"
#include "analysis/matching/read_stage.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using Phrases = std::vector<std::string>;

// The links of the node with this debug name, as "debug name by rule".
Phrases linksOf(std::string_view name, const std::string& before, const std::string& after) {
  const ReadStage from = stageWithBody(before);
  const ReadStage to = stageWithBody(after);
  const Matching matching = matchStages(from.program(), to.program(), Kinship::SameRun, Task());
  Phrases phrases;
  for (NodeId node = 0; node < from.dump.nodeCount(); ++node) {
    if (from.traits.nodes[node].debugName.text() != name) continue;
    for (const Link& link : matching.links(node, Direction::Forward)) {
      phrases.push_back(std::string(to.traits.nodes[link.to].debugName.text()) + " by " +
                        std::string(nameOf(link.rule)) + (link.sure ? "" : "?"));
    }
  }
  return phrases;
}

// Ends the graph above it, and opens the body of a fused kernel.
std::string kernel(const std::string& name, const std::string& signature) {
  return "}\nsubgraph attr:\ngraph_kernel: " + name + "\nsubgraph " + signature + " {\n";
}

std::string fusedAddAndExp() {
  return "  %0(fused) = call @seg_7(%para1_x, %para2_y)\n  %1(user) = Neg(%0)\n  Return(%1)\n" +
         kernel("Add_Exp_fusion", "@seg_7(%para3_a, %para4_b)") +
         "  %0(sum) = Add(%para3_a, %para4_b)\n  %1(power) = Exp(%0)\n  Return(%1)\n";
}

}  // namespace

TEST_CASE("a node is followed into the body of its fused kernel") {
  const std::string plain =
      "  %0(a) = Add(%para1_x, %para2_y)\n  %1(b) = Exp(%0)\n  %2(c) = Neg(%1)\n  Return(%2)\n";
  CHECK(linksOf("a", plain, fusedAddAndExp()) == Phrases{"sum by user-of-pairs"});
  CHECK(linksOf("b", plain, fusedAddAndExp()) == Phrases{"power by user-of-pairs"});
}

TEST_CASE("the nodes of a kernel whose body is no longer printed lead to that kernel") {
  const std::string sealed =
      "  %0(sealed) = GraphKernel_Add_Exp_fusion(%para1_x, %para2_y) primitive_attrs: {func_graph: seg_7}\n"
      "  %1(still) = Neg(%0)\n  Return(%1)\n";
  CHECK(linksOf("fused", fusedAddAndExp(), sealed) == Phrases{"sealed by sealed-call"});
  CHECK(linksOf("sum", fusedAddAndExp(), sealed) == Phrases{"sealed by sealed-body"});
  CHECK(linksOf("power", fusedAddAndExp(), sealed) == Phrases{"sealed by sealed-body"});
  CHECK(linksOf("user", fusedAddAndExp(), sealed) == Phrases{"still by user-of-pairs"});
}

TEST_CASE("a kernel whose body is not printed is found by the operators in it") {
  const Fixture fixture(R"(subgraph @main(%para1_x) {
  «kernel»%0(sealed) = GraphKernel_Add_Exp_fusion(%para1_x) primitive_attrs: {func_graph: seg_7, graph_kernel: "Add_Exp_fusion"}
  Return(%0)
}
)");
  const Value stage = Value::map({{"path", fixture.at("kernel")["path"]}});
  CHECK(placesOf(ask("find", Value(stage).set("op", "Exp"))) == fixture.places("kernel"));
  CHECK(ask("find", Value(stage).set("op", "Sqrt")).size() == 0);
}

TEST_CASE("each of two calls of one kernel graph becomes its own CallInline") {
  const std::string calls =
      "  %0(a) = call(@kernel_graph1, %para1_x)\n  %1(b) = call(@kernel_graph1, %para2_y)\n  %2(c) = Sub(%0, "
      "%1)\n  Return(%2)\n"
      "}\nsubgraph @kernel_graph1(%para3_h) {\n  %0(body) = Tanh(%para3_h)\n  Return(%0)\n";
  const std::string inlined =
      "  %0(ofY) = CallInline(%para2_y) primitive_attrs: {kernel_graph: kernel_graph1}\n"
      "  %1(ofX) = CallInline(%para1_x) primitive_attrs: {kernel_graph: kernel_graph1}\n  %2(d) = Sub(%1, "
      "%0)\n  Return(%2)\n";
  CHECK(linksOf("a", calls, inlined) == Phrases{"ofX by operand-of-pair"});
  CHECK(linksOf("b", calls, inlined) == Phrases{"ofY by operand-of-pair"});
  CHECK(linksOf("body", calls, inlined) == Phrases{"ofY by sealed-body", "ofX by sealed-body"});
}

TEST_CASE("an expanded operator leads to the result of its kernel, and then to the rest") {
  const std::string plain =
      "  %0(first) = SqrtGrad(%para1_x, %para2_y)\n  %1(second) = SqrtGrad(%0, %para2_y)\n  Return(%1)\n";
  const std::string expanded =
      "  %0(call1) = call @k_1(%para1_x, %para2_y)\n  %1(call2) = call @k_2(%0, %para2_y)\n  Return(%1)\n" +
      kernel("SqrtGrad", "@k_2(%para3_a, %para4_b)") +
      "  %0(mul2) = Mul(%para3_a, F32(2))\n  %1(div2) = RealDiv(%para4_b, %0)\n  Return(%1)\n" +
      kernel("SqrtGrad", "@k_1(%para5_a, %para6_b)") +
      "  %0(mul1) = Mul(%para5_a, F32(2))\n  %1(div1) = RealDiv(%para6_b, %0)\n  Return(%1)\n";
  CHECK(linksOf("second", plain, expanded) ==
        Phrases{"div2 by expanded", "call2 by expanded", "mul2 by part-of-rewrite"});
  CHECK(linksOf("first", plain, expanded).at(0).starts_with("div1 by expanded"));
}

TEST_CASE("a gradient node is found again in a kernel that was rebuilt without scopes") {
  const std::string head = "  %0(fused) = call @seg_7(%para1_x)\n  Return(%0)\n";
  const std::string gradient =
      "      : (<null>) -> (<Tensor[Float32], (2)>)\n      # Scope: (Gradients/Default)\n";
  const std::string bare = "      : (<null>) -> (<Tensor[Float32], (2)>)\n      # Scope: (Default)\n";
  const std::string before = head + kernel("Pow_Neg_fusion", "@seg_7(%para3_a)") +
                             "  %0(square) = Pow(%para3_a, F32(2))\n" + gradient + "  %1(minus) = Neg(%0)\n" +
                             gradient + "  Return(%1)\n";
  const std::string after = head + kernel("Mul_Neg_fusion", "@seg_7(%para3_a)") +
                            "  %0(product) = Mul(%para3_a, %para3_a)\n" + bare + "  %1(negated) = Neg(%0)\n" +
                            bare + "  Return(%1)\n";
  CHECK(linksOf("minus", before, after) == Phrases{"negated by operand-of-pair"});
  CHECK(linksOf("square", before, after) == Phrases{"product by same-slot"});
}

}  // namespace irnav::testing
