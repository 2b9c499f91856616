#include "analysis/following/trail.h"

#include "analysis/matching/read_stage.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kExpThenNeg = "  %0(a) = Exp(%para1_x)\n  %1(b) = Neg(%0)\n  Return(%1)\n";
constexpr std::string_view kOnlyExp = "  %0(a) = Exp(%para1_x)\n  Return(%0)\n";

struct Arrival {
  Match match;
  std::string op;
};

// Follows the first node with this operator through the stages, which are named 0, 1, 2 and so on.
Arrival followed(std::string_view op, const std::vector<std::string_view>& bodies) {
  std::vector<ReadStage> stages;
  stages.reserve(bodies.size());
  for (const std::string_view body : bodies) stages.push_back(stageWithBody(body));
  NodeId start = 0;
  while (stages[0].dump.op(start).text() != op) ++start;
  Trail trail({&start, 1});
  for (StageId to = 1; to < stages.size(); ++to) {
    const Program here = stages[to - 1].program();
    const Program there = stages[to].program();
    const Matching matching = matchStages(here, there, Kinship::SameRun, Task());
    trail.advance({here, there, matching, Direction::Forward}, to, std::to_string(to), Task());
  }
  REQUIRE(trail.matches().size() == 1);
  return {trail.matches()[0], std::string(stages.back().dump.op(trail.matches()[0].node).text())};
}

}  // namespace

TEST_CASE("a trail that loses its node goes on with the survivor, and remembers where it lost it") {
  const auto [match, op] = followed("Neg", {kExpThenNeg, kOnlyExp, kOnlyExp});
  CHECK(match.relation == Relation::Gone);
  CHECK(match.goneIn == 1);
  CHECK(match.reason.kind == Reason::Kind::GoneIn);
  CHECK(match.reason.stage == "1");
  CHECK(match.reason.survivor == Survivor::Kind::Operand);
  CHECK(op == "Exp");
}

TEST_CASE("a survivor that is lost in turn is no longer called an operand") {
  const Match match = followed("Neg", {kExpThenNeg, kOnlyExp, "  Return(%para1_x)\n"}).match;
  CHECK(match.goneIn == 1);
  CHECK(match.reason.survivor == Survivor::Kind::Neighbour);
}

TEST_CASE("a trail keeps the details of a change only while one step made them all") {
  const std::string_view one = "  %0(a) = Exp(%para1_x) primitive_attrs: {base: 1}\n  Return(%0)\n";
  const std::string_view two = "  %0(a) = Exp(%para1_x) primitive_attrs: {base: 2}\n  Return(%0)\n";
  const Match once = followed("Exp", {one, two, two}).match;
  CHECK(once.relation == Relation::Changed);
  REQUIRE(once.details.size() == 1);
  CHECK(once.details[0].key == "base");
  const Match twice = followed("Exp", {kOnlyExp, one, two}).match;
  CHECK(twice.what.has(Change::Attributes));
  CHECK(twice.details.empty());
}

TEST_CASE("the candidates of an ambiguous name start as doubtful") {
  const std::vector<NodeId> nodes = {3, 4};
  const Trail trail(nodes);
  CHECK(trail.nodes() == nodes);
  CHECK(trail.matches()[1].relation == Relation::Candidate);
  CHECK(trail.matches()[1].reason.count == 2);
}

}  // namespace irnav::testing
