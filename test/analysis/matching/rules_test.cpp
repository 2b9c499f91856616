#include "analysis/matching/rules.h"

#include "analysis/matching/matching.h"
#include "analysis/matching/read_stage.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

// The name of the rule that links the first node with this operator.
std::string ruleFor(std::string_view op, std::string_view before, std::string_view after) {
  const ReadStage from = stageWithBody(before);
  const ReadStage to = stageWithBody(after);
  const Matching matching = matchStages(from.program(), to.program(), Kinship::SameRun, Task());
  for (NodeId node = 0; node < from.dump.nodeCount(); ++node) {
    const std::vector<Link> links = matching.links(node, Direction::Forward);
    if (from.dump.op(node).text() == op && !links.empty()) return std::string(nameOf(links[0].rule));
  }
  return "no link";
}

}  // namespace

TEST_CASE("each link names the rule that made it") {
  const std::string_view expThenNeg = "  %0(a) = Exp(%para1_x)\n  %1(b) = Neg(%0)\n  Return(%1)\n";
  CHECK(ruleFor("Exp", expThenNeg, "  %0(c) = Exp(%para1_x)\n  %1(d) = Neg(%0)\n  Return(%1)\n") ==
        "same-positions");
  CHECK(ruleFor("Exp", expThenNeg, "  %0(c) = Exp(%para1_x)\n  Return(%0)\n") == "user-of-pairs");
  CHECK(ruleFor("Neg", expThenNeg, "  %0(c) = Exp(%para1_x)\n  Return(%0)\n") == "no link");
  CHECK(ruleFor("Neg", expThenNeg, "  %0(d) = Neg(%para2_y)\n  Return(%0)\n") == "operand-of-pair");
  CHECK(ruleFor("Exp", "  %0(CNode_7) = Exp(%para1_x)\n  Return(%0)\n",
                "  %0(a) = Neg(%para2_y)\n  %1(ValueNode_7) = Exp(%0)\n  Return(%1)\n") == "name-serial");
  CHECK(ruleFor("Exp", "  %0(a) = Exp(%para1_x) cnode_primal_attrs: {unique_id: \"5\"}\n  Return(%0)\n",
                "  %0(b) = Neg(%para2_y)\n  %1(c) = Exp(%0) cnode_primal_attrs: {unique_id: \"5\"}\n  "
                "Return(%1)\n") == "unique-id");
  CHECK(ruleFor("Exp",
                "  %0(a) = call @f_2(%para1_x)\n  Return(%0)\n}\nsubgraph @f_2(%para3_v) {\n  %0(b) = "
                "Exp(%para3_v)\n  Return(%0)\n",
                "  %0(c) = Exp(%para1_x)\n  Return(%0)\n") == "user-of-pairs");
  CHECK(ruleFor("call",
                "  %0(a) = call @f_2(%para1_x)\n  Return(%0)\n}\nsubgraph @f_2(%para3_v) {\n  %0(b) = "
                "Exp(%para3_v)\n  Return(%0)\n",
                "  %0(c) = Exp(%para1_x)\n  Return(%0)\n") == "inlined-value");
}

TEST_CASE("the docs describe every rule") {
  const std::string page = readFile(sourcePath("docs/following.md"));
  for (size_t rule = 0; rule < kRuleCount; ++rule) {
    const std::string row = "| `" + std::string(nameOf(static_cast<Rule>(rule))) + "` |";
    INFO(row);
    CHECK(contains(page, row));
  }
}

TEST_CASE("a graph that only gains an attribute keeps its positions, unless it may be its twin") {
  const auto stage = [](std::string_view first, std::string_view second, std::string_view attribute) {
    const auto graph = [](std::string_view name) {
      return "subgraph @" + std::string(name) + "() {\n  Return(I64(1))\n}\n";
    };
    return ReadStage(
        Source::fromText("subgraph attr:\n" + std::string(attribute) + graph(first) + graph(second)));
  };
  const ReadStage before = stage("f_1", "f_2", "");
  const auto isByPosition = [&](const ReadStage& after) {
    return matchStages(before.program(), after.program(), Kinship::SameRun, Task()).isIdentity();
  };
  CHECK(isByPosition(stage("f_1", "f_2", "training: 1\n")));
  CHECK(!isByPosition(stage("f_2", "f_1", "training: 1\n")));
}

}  // namespace irnav::testing
