#include "testing/testing.h"

namespace irnav::testing {
namespace {

Value tokensOf(const std::string& path, int first, int last) {
  return ask("tokens", Value::map({{"path", path}, {"first", first}, {"last", last}}));
}

TEST_CASE("tokens name the parts of a statement") {
  const Value tokens = tokensOf(example("lenet/dump/graph_build_0_0136.ir"), 207, 207);
  REQUIRE(tokens.size() > 0);
  CHECK(tokens.at(0) == Value::map({{"line", 207}, {"column", 3}, {"length", 3}, {"kind", "variable"}}));
  CHECK(tokens.items().back()["line"] == Value(207));
}

TEST_CASE("colours do not depend on where the range starts") {
  const std::string path = example("lenet/dump/graph_build_0_0136.ir");
  constexpr int kLines = 1400;
  constexpr int kStep = 7;
  Value pieces = Value::list();
  for (int first = 1; first < kLines; first += kStep) {
    const Value piece = tokensOf(path, first, first + kStep - 1);
    for (const Value& token : piece.items()) pieces.push(token);
  }
  const Value whole = tokensOf(path, 1, kLines);
  for (size_t i = 0; i < std::min(pieces.size(), whole.size()); ++i) REQUIRE(pieces.at(i) == whole.at(i));
  CHECK(pieces.size() == whole.size());
}

}  // namespace
}  // namespace irnav::testing
