// Which gradient nodes belong to which use of a shared Cell.
#include "queries/stages/stage_testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kSharedLayer = R"(//- 01_validate_0001.ir
subgraph @net_1() {
  «first»%0(a) = MatMul(%para1_x, %para3_w) cnode_primal_attrs: {unique_id: "7"}
  «means»«mean»%1(b) = Mean(%0) cnode_primal_attrs: {unique_id: "8"}
  «second»%2(a) = MatMul(%1, %para3_w) cnode_primal_attrs: {unique_id: "7"}
  «means»%3(b) = Mean(%2) cnode_primal_attrs: {unique_id: "8"}
  %4(c) = Partial(@back_2, %para1_x)
  «ofMeans»«tile»%5(d) = Tile(%para2_y) cnode_primal_attrs: {forward_unique_id: "8"}
  «ofSecond»%6(e) = MatMul(%5, %1, Bool(1)) cnode_primal_attrs: {forward_unique_id: "7"}
  «ofSecond»«byWeight»%7(f) = MatMul(%5, %para3_w, Bool(0)) cnode_primal_attrs: {forward_unique_id: "7"}
  «ofMeans»%8(d) = Tile(%7) cnode_primal_attrs: {forward_unique_id: "8"}
  %9(g) = %4(%8)
  Return(%9)
}
subgraph @back_2(%para4_x, %para5_dout) {
  «ofFirst»%0(e) = MatMul(%para5_dout, %para4_x, Bool(1)) cnode_primal_attrs: {forward_unique_id: "7"}
  Return(%0)
}
)";

size_t countCandidates(const Value& links) {
  return std::ranges::count_if(links.items(), [](const Value& link) { return link.has("candidate"); });
}

}  // namespace

TEST_CASE("operands say which copy a gradient belongs to") {
  const Stages run(kSharedLayer);
  CHECK(placesOf(ask("describe", run.at("first"))["gradients"]) == run.places("ofFirst"));
  CHECK(placesOf(ask("describe", run.at("byWeight"))["forward"]) == run.places("second"));
  const Value gradients = ask("history", run.at("second")).at(0)["gradients"];
  CHECK(placesOf(gradients) == run.places("ofSecond"));
  CHECK(countCandidates(gradients) == 0);
}

TEST_CASE("gradient links that nothing decides are marked") {
  const Stages run(kSharedLayer);
  const Value gradients = ask("describe", run.at("mean"))["gradients"];
  CHECK(placesOf(gradients) == run.places("ofMeans"));
  CHECK(countCandidates(gradients) == 2);
  CHECK(placesOf(ask("describe", run.at("tile"))["forward"]) == run.places("means"));
  CHECK(contains(askForText("describe", run.at("mean"), run.path()), "not sure"));
  CHECK(contains(askForText("history", run.at("mean"), run.path()), "not sure"));
}

}  // namespace irnav::testing
