#include "testing/testing.h"

namespace irnav::testing {
namespace {

TEST_CASE("the outline of a line is its graph and its node") {
  const std::string path = example("lenet/dump/graph_build_0_0136.ir");
  const Value symbols =
      ask("outline", Value::map({{"path", path}, {"first", 212}, {"last", 212}}))["symbols"];
  REQUIRE(symbols.size() == 2);
  CHECK(symbols.at(0)["name"].string() == "@kernel_graph0");
  CHECK(symbols.at(1)["op"].string() == "MatMul");
  CHECK(symbols.at(1)["depth"] == Value(1));
  CHECK(symbols.at(1)["last_line"] == Value(221));
}

TEST_CASE("with `graphs`, the outline has one symbol for each subgraph") {
  const std::string path = example("control-flow/dump/01_type_inference_0001.ir");
  const std::string text = readFile(path);
  size_t graphs = 0;
  for (const std::string_view line : split(text, '\n')) graphs += line.starts_with("subgraph @") ? 1 : 0;
  CHECK(ask("outline", Value::map({{"path", path}, {"graphs", true}}))["symbols"].size() == graphs);
}

TEST_CASE("folds nest or are disjoint") {
  const std::string path = example("control-flow/dump/01_type_inference_0001.ir");
  const Value folds = ask("outline", Value::map({{"path", path}}))["folds"];
  REQUIRE(folds.size() > 100);
  std::vector<int64_t> openUntil;
  for (const Value& fold : folds.items()) {
    while (!openUntil.empty() && openUntil.back() < fold["first_line"].integer()) openUntil.pop_back();
    if (!openUntil.empty()) CHECK(fold["last_line"].integer() <= openUntil.back());
    openUntil.push_back(fold["last_line"].integer());
  }
}

}  // namespace
}  // namespace irnav::testing
