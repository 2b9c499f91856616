#include "stage_testing.h"

namespace irnav::testing {
namespace {

TEST_CASE("the next and previous change are the rows of the history") {
  const Value history = ask("history", position(example("lenet/dump/graph_build_0_0136.ir"), 207));
  const auto place = [&](size_t row) {
    return position(history.at(row)["path"].string(), static_cast<int>(history.at(row)["line"].integer()));
  };
  const auto only = [&](size_t row) { return placesOf(Value::list({history.at(row)})); };
  const size_t last = history.size() - 1;
  REQUIRE(history.at(last)["relation"] == Value("same"));
  REQUIRE(last > 4);
  for (size_t row = 1; row <= last; ++row) {
    CHECK(placesOf(ask("next_change", place(row - 1))) == (row == last ? Strings() : only(row)));
    CHECK(placesOf(ask("previous_change", place(row))) == only(row - 1));
  }
  CHECK(ask("previous_change", place(0)).size() == 0);
}

TEST_CASE("the next change passes over stages that change other nodes, and ends where the node is lost") {
  const Stages run(R"(
//- 00_first_0000.ir
  «start»%0(a) = ReLU(%para1_x)
  %1(b) = Neg(%0)
  Return(%1)
//- 01_other_0001.ir
  %0(a) = ReLU(%para1_x)
  %1(b) = Abs(%0)
  Return(%1)
//- 02_lose_0002.ir
  %0(b) = Abs(%para1_x)
  Return(%0)
)");
  const Value matches = ask("next_change", run.at("start"));
  CHECK(column(matches, "stage") == Strings{"lose"});
  CHECK(column(matches, "relation") == Strings{"gone"});
}

// Ranks may count their passes differently, and the folder beside holds another network.
constexpr std::string_view kRanksAndRuns = R"(
//- a/dump/rank_0/01_split_0001.ir
  %0(a) = ReLU(%para1_x) :: Float32 2,8
  «own»%1(b) = Neg(%0) :: Float32 2,8
  Return(%1)
//- a/dump/rank_1/01_split_0004.ir
  %0(c) = Cast(%para1_x) :: Float32 2,8
  %1(a) = ReLU(%0) :: Float32 2,8
  «rank»%2(b) = Neg(%1) :: Float32 2,8
  Return(%2)
//- b/dump/rank_0/01_split_0001.ir
  %0(a) = ReLU(%para1_x) :: Float32 4,8
  «run»%1(b) = Neg(%0) :: Float32 4,8
  Return(%1)
//- b/dump/rank_1/01_split_0001.ir
  %0(a) = ReLU(%para1_x) :: Float32 4,8
  %1(b) = Neg(%0) :: Float32 4,8
  Return(%1)
//- c/dump/rank_0/01_split_0001.ir
# IR entry: @other
subgraph @other(%para1_p, %para2_q) {
  %0(p) = Sin(%para1_p) {a_long_attribute: "which makes this file about as large as the others are"}
  %1(q) = Pow(%0, %para2_q) {a_long_attribute: "which makes this file about as large as the others are"}
  Return(%1)
}
//- d/dump/rank_0/01_fuse_0001.ir
  %0(a) = ReLU(%para1_x) :: Float32 2,8
  Return(%0)
)";

TEST_CASE("a node is found on the other ranks, and then in the runs of the same network nearby") {
  const Stages runs(kRanksAndRuns);
  const Value matches = ask("elsewhere", runs.at("own"));
  REQUIRE(column(matches, "where") == Strings{"rank_1", "b"});
  CHECK(column(matches, "relation") == Strings{"same", "changed"});
  CHECK(placesOf(matches) == Strings{runs.places("rank")[0], runs.places("run")[0]});
}

TEST_CASE("a run, a rank or a file can be named") {
  const Stages runs(kRanksAndRuns);
  const auto in = [&](std::string_view path) { return runs.at("own").set("in", runs.path(path)); };
  CHECK(column(ask("elsewhere", in("a")), "where") == Strings{"rank_1"});
  CHECK(column(ask("elsewhere", in("b")), "where") == Strings{"b"});
  CHECK(column(ask("elsewhere", in("b/dump/rank_1")), "where") == Strings{"b/rank_1"});
  CHECK(column(ask("elsewhere", in("d/dump/rank_0/01_fuse_0001.ir")), "relation") == Strings{"gone"});
  CHECK(contains(warningsOf("elsewhere", in("d")), "d has no stage split"));
  CHECK(contains(errorOf("elsewhere", in("missing")), "no such file"));
}

}  // namespace
}  // namespace irnav::testing
