#include <algorithm>

#include "analysis/viewing/abbreviate.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::string kernels() { return example("lenet/dump/graph_build_0_0136.ir"); }

Value between(const std::string& path, int first, int last) {
  return Value::map({{"path", path}, {"first", first}, {"last", last}});
}

TEST_CASE("a row holds what a statement spreads over many lines") {
  const Value rows = ask("show", between(kernels(), 212, 212));
  REQUIRE(rows.size() == 1);
  const Value& row = rows.at(0);
  CHECK(row["line"] == Value(207));
  CHECK(row["last_line"] == Value(221));
  CHECK(row["hint"].string() == "Float32 (4, 84)  fc2-Dense  train.py:26");

  std::vector<std::string> operands;
  for (const Value& operand : row["operands"].items()) operands.push_back(operand["text"].string());
  CHECK(join(operands, " ") == "%13 %14 Bool(0) Bool(1)");
  const Value& load = row["operands"].at(1);
  const Value place = Value::map({{"path", kernels()}, {"line", load["line"]}, {"column", load["column"]}});
  CHECK(linesOf(ask("definition", place)) == std::vector{204});
}

TEST_CASE("the text has one line for each row") {
  const Value whole = Value::map({{"path", kernels()}});
  const std::string text = askForText("show", whole);
  CHECK(contains(text, "%15 = MatMul(%13, %14, Bool(0), Bool(1))"));
  CHECK(!contains(text, "site-packages"));
  const auto lines = static_cast<size_t>(std::count(text.begin(), text.end(), '\n'));
  CHECK(lines == ask("show", whole).size() + 1);  // and a gap before the graph
}

TEST_CASE("within a width, padding and then operands give way to the shape") {
  const auto textWithin = [](int width) {
    return askForText("show", between(kernels(), 207, 207).set("width", width));
  };
  CHECK(contains(textWithin(80), "%15 = MatMul(%13, %14, Bool(0), Bool(1))  Float32 (4, 84)"));
  CHECK(contains(textWithin(44), "%15 = MatMul(%13, …  Float32 (4, 84)"));
  CHECK(contains(textWithin(1), "Float32 (4, 84)"));
}

TEST_CASE("a narrow view drops whole columns, and cuts no number") {
  const Value whole = Value::map({{"path", kernels()}});
  const int width = GENERATE(36, 37, 44, 58, 78, 100, 130);
  const std::string text = askForText("show", Value(whole).set("width", width));
  for (const std::string_view line : split(text, '\n')) {
    INFO(width << ": " << line);
    CHECK(displayWidth(line) <= static_cast<size_t>(width));
    if (contains(line, " %5 = ")) CHECK(contains(line, "(4, 16, 10, 10)"));
    if (contains(line, " %15 = ")) CHECK(contains(line, "train.py:26") == (width >= 78));
  }
}

TEST_CASE("the text writes numbers without their types, and the result keeps them") {
  const Fixture fixture(R"-(subgraph @net() {
  «node»%0(a) = Op(I64(1), (I64(-2), U8(3)), F32(0.5), "I64(4)", MyI64(5))
}
)-");
  const Value whole = Value::map({{"path", fixture.at("node")["path"]}});
  CHECK(contains(askForText("show", whole), R"-(Op(1, (-2, 3), 0.5, "I64(4)", MyI64(5)))-"));
  CHECK(ask("show", whole).at(1)["operands"].at(0)["text"] == Value("I64(1)"));
}

TEST_CASE("the failing node carries the error") {
  const std::string path = example("shape-error/rank_0/om/analyze_fail.ir");
  const Value rows = ask("show", Value::map({{"path", path}}));
  Value failing = Value::list();
  for (const Value& row : rows.items()) {
    if (row.has("error")) failing.push(row);
  }
  REQUIRE(linesOf(failing) == std::vector{380});
  CHECK(contains(failing.at(0)["error"].string(), "For 'MatMul' the input dimensions must be equal"));
  CHECK(contains(askForText("show", between(path, 380, 380)), "call %1‹matmul›(%para0_фx, %2)"));
}

TEST_CASE("a gradient node shows the scope of its forward node, not the one that the dump prints") {
  CHECK(ask("show", between(kernels(), 1579, 1579)).at(0)["hint"].string() ==
        "Float32 (4, 120)  ∇ fc2-Dense  train.py:26");
}

TEST_CASE("scopes keep as many parts as tell them apart") {
  const Fixture fixture(R"(subgraph @net() {
  %0(a) = ReLU(I64(1))
      # Scope: (Default/0-Block/dense-Dense)
  %1(a) = ReLU(%0)
      # Scope: (Default/1-Block/dense-Dense)
  «last»%2(a) = ReLU(%1)
      # Scope: (Default/1-Block/norm-Norm)
}
)");
  const Value rows = ask("show", between(fixture.at("last")["path"].string(), 2, 7));
  REQUIRE(rows.size() == 3);
  CHECK(rows.at(0)["short_scope"].string() == "0-Block/dense-Dense");
  CHECK(rows.at(1)["short_scope"].string() == "1-Block/dense-Dense");
  CHECK(rows.at(2)["short_scope"].string() == "norm-Norm");
}

TEST_CASE("a log is shown stage after stage, or only the stage at a line") {
  const TempFolder folder;
  const std::string stage =
      "// -----// IR Dump After CSE (cse) //----- //\nfunc.func @f() {\n  return\n}\n\nwarning: noise\n";
  const std::string path = folder.write("passes.log", stage + stage + stage);
  const Value rows = ask("show", Value::map({{"path", path}}));
  REQUIRE(linesOf(rows) == std::vector{2, 3, 8, 9, 14, 15});
  CHECK(rows.at(2)["banner"]["line"] == Value(7));
  CHECK(linesOf(ask("show", position(path, 9))) == std::vector{8, 9});
  CHECK(linesOf(ask("show", between(path, 9, 14))) == std::vector{9, 14});
}

TEST_CASE("long constants are folded and closed again") {
  CHECK(foldedConstant("I64(1)") == "I64(1)");
  CHECK(foldedConstant("Tensor(shape=[2, 2], dtype=Float32, value=\n[[1 2]\n [3 4]])") ==
        "Tensor(shape=[2, 2], dtype=Float32, …)");
}

TEST_CASE("a range must run forwards, and may lie past the end") {
  CHECK(errorOf("show", between(kernels(), 9, 3)) == "first (9) is after last (3)");
  for (const char* method : {"show", "tokens"})
    CHECK(ask(method, between(kernels(), 9000, 9100)).size() == 0);
}

}  // namespace
}  // namespace irnav::testing
