#include "analysis/shapes/ranks.h"

#include <fmt/format.h>

#include "analysis/shapes/inferring.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

// Each rank runs its body on a vector %a, a longer one %b, and %c, which has another element.
std::vector<RankFault> faultsOfJob(const std::map<int64_t, std::string>& bodies) {
  std::vector<Traffic> ranks;
  for (const auto& [rank, body] : bodies) {
    const Inferred inferred(programText({"(4)", "(6)", "Float16 (4)"}, body + "Neg(%a)"));
    ranks.emplace_back(Traffic{rank}).addStage(0, inferred.program(), inferred.semantics, inferred.inference);
  }
  return faultsBetween(ranks, Task());
}

std::string meets(char input, std::string_view members = "0-1", std::string_view op = "AllReduce") {
  return fmt::format("{0}(%{1}) primitive_attrs: {{group: \"g{2}\", group_ranks: \"{2}\"}}\n", op, input,
                     members);
}

std::string sends(char input, int to, int tag = 0) {
  return fmt::format(
      "Send(%{}) primitive_attrs: {{group: \"p\", dst_global_rank: I64({}), sr_tag: I64({})}}\n", input, to,
      tag);
}

std::string receives(std::string_view type, int from, int tag = 0) {
  return fmt::format(
      "Receive(%a) primitive_attrs: {{group: \"p\", src_global_rank: I64({}), sr_tag: I64({}), {}}}\n", from,
      tag, type);
}

TEST_CASE("ranks that meet, or whose partners were not dumped, have no fault") {
  CHECK(faultsOfJob({{0, meets('a') + meets('b', "0-2")}, {1, meets('a') + meets('c', "1-3")}}).empty());
  CHECK(
      faultsOfJob({{0, sends('a', 1) + sends('b', 7)}, {1, receives("shape: [4], dtype: F32", 0)}}).empty());
}

TEST_CASE("a transfer's peer is not the pipeline stage that the node names under the same key") {
  const std::string group = R"(group: "nccl_world_group", group_rank_ids: (0, 1, 2, 3))";
  const std::string send = "Send(%a) primitive_attrs: {" + group +
                           ", dest_rank: I64(2)} cnode_primal_attrs: {dest_rank: I64(1)}\n";
  const std::string receive =
      "Receive(%a) primitive_attrs: {" + group + ", src_rank: I64(0), shape: [4], dtype: F32}\n";
  CHECK(faultsOfJob({{0, send}, {1, ""}, {2, receive}}).empty());
  CHECK(faultsOfJob({{0, send}, {1, ""}, {2, ""}}).size() == 1);
}

TEST_CASE("the first difference in a group is found, with its kind") {
  using Kind = RankFault::Kind;
  const auto [second, kind, position] = GENERATE(table<std::string, Kind, size_t>({
      {meets('a') + meets('a'), Kind::Shape, 1},
      {meets('c') + meets('b'), Kind::Element, 0},
      {meets('a') + meets('b', "0-1", "AllGather"), Kind::Operator, 1},
      {meets('b') + meets('a'), Kind::Order, 0},
      {meets('a') + meets('c') + meets('b'), Kind::Unmatched, 1},
  }));
  const auto faults = faultsOfJob({{0, meets('a') + meets('b')}, {1, second}});
  REQUIRE(faults.size() == 1);
  CHECK(std::tuple(faults[0].kind, faults[0].position, faults[0].own.rank) ==
        std::tuple(kind, position, size_t{1}));
}

TEST_CASE("a member that never uses its group leaves the others waiting") {
  const auto faults = faultsOfJob({{0, meets('a')}, {1, ""}});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].own.alike == std::vector<int64_t>{0});
  CHECK_FALSE(faults[0].other.step);
}

TEST_CASE("the rank that differs from most is blamed, and only where it stops first") {
  const auto faults = faultsOfJob({{0, meets('b', "0-1-2") + meets('b')},
                                   {1, meets('a', "0-1-2") + meets('a')},
                                   {2, meets('a', "0-1-2")}});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].own.alike == std::vector<int64_t>{0});
  CHECK(faults[0].other.alike == std::vector<int64_t>{1, 2});
}

TEST_CASE("the same fault in several groups is listed once") {
  const auto faults =
      faultsOfJob({{0, meets('a')}, {1, meets('b')}, {2, meets('a', "2-3")}, {3, meets('b', "2-3")}});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].moreGroups == 1);
}

TEST_CASE("an extra collective that looks like the next is known by its source line") {
  const auto from = [](int line) { return meets('a') + fmt::format("# In file net.py:{}/x/\n", line); };
  const auto faults = faultsOfJob({{0, from(9)}, {1, from(5) + from(9)}});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].position == 0);
}

TEST_CASE("a send must fit the receive with its tag") {
  using Kind = RankFault::Kind;
  const auto [receiver, kind] = GENERATE(table<std::string, Kind>({
      {receives("shape: [6], dtype: F32", 0), Kind::Shape},
      {receives("shape: [4], dtype: Tensor(F16)", 0), Kind::Element},
      {receives("shape: [4], dtype: F32", 0, 1), Kind::Unmatched},
  }));
  const auto faults = faultsOfJob({{0, sends('a', 1)}, {1, receiver}});
  REQUIRE(faults.size() == 1);
  CHECK(std::pair(faults[0].kind, faults[0].own.rank) == std::pair(kind, size_t{0}));
}

}  // namespace
}  // namespace irnav::testing
