#include "analysis/diff/diff.h"
#include "analysis/matching/read_stage.h"
#include "testing/testing.h"

namespace irnav::testing {

TEST_CASE("the nodes that sort mode 1 prints again are no difference") {
  const std::string parent =
      "%para1_x: <Tensor[Float32], (2)>\nsubgraph @net_1() {\n  %0(h) = Exp(%para1_x)\n  %1(r) = call "
      "@inner_2(%0)\n  Return(%1)\n}\n"
      "subgraph @inner_2 parent: [subgraph @net_1](%para2_v) {\n";
  const ReadStage usual(Source::fromText("# IR entry: @net_1\n" + parent +
                                         "  %0(s) = Mul(%para2_v, $(@net_1:h))\n  Return(%0)\n}\n"));
  const ReadStage sorted(
      Source::fromText("# IR entry: @net_1\n# Total subgraph: 2\n" + parent +
                       "  %0(h) = Exp(%para1_x)\n  %1(s) = Mul(%para2_v, %0)\n  Return(%1)\n}\n"));
  REQUIRE(sorted.dump.reprints().size() == 1);
  const auto [reprint, original] = sorted.dump.reprints()[0];
  CHECK_FALSE(plainlyDiffer(usual.dump, sorted.dump));

  const Matching there = matchStages(usual.program(), sorted.program(), Kinship::SameRun, Task());
  CHECK(diffStages({usual.program(), sorted.program(), there}).empty());
  CHECK(there.links(original, Direction::Forward).size() == 1);
  CHECK(there.partner(reprint, Direction::Backward) == original);

  const Matching back = matchStages(sorted.program(), usual.program(), Kinship::SameRun, Task());
  CHECK(diffStages({sorted.program(), usual.program(), back}).empty());
  CHECK(back.partner(reprint, Direction::Forward) == original);
}

TEST_CASE("two inputs that swap their parts are a difference") {
  const ReadStage from = stageWithBody("  %0(a) = Sub(%para1_x, %para2_y)\n  Return(%0)\n");
  const ReadStage to = stageWithBody("  %0(a) = Sub(%para2_y, %para1_x)\n  Return(%0)\n");
  const Matching matching = matchStages(from.program(), to.program(), Kinship::SameRun, Task());
  const Diff diff = diffStages({from.program(), to.program(), matching});
  CHECK_FALSE(diff.empty());
}

}  // namespace irnav::testing
