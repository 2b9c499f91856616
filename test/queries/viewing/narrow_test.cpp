#include "text/narrow.h"

#include "testing/testing.h"

namespace irnav::testing {
namespace {

using Rows = std::vector<std::string>;

Rows wrappedText(std::string_view text, size_t width) {
  Rows rows;
  for (const Phrase& row : wrapped(plain(text), width)) rows.push_back(row.text());
  return rows;
}

TEST_CASE("a line that is too wide loses its padding first, from the right") {
  CHECK(wrappedText("a     b     c", 13) == Rows{"a     b     c"});
  CHECK(wrappedText("a     b     c", 9) == Rows{"a    b  c"});
}

TEST_CASE("a line breaks between cells, else between words, and never inside a shape or a name") {
  CHECK(wrappedText("%1 = Neg  Float32 (4, -1)", 22) == Rows{"%1 = Neg", "    Float32 (4, -1)"});
  CHECK(wrappedText("the shapes (4, 120) and (84, 120) differ", 28) ==
        Rows{"the shapes (4, 120) and", "    (84, 120) differ"});
  CHECK(wrappedText("in a_stage_with_a_long_name", 16) == Rows{"in", "a_stage_with_a_long_name"});
}

TEST_CASE("a shape is cut only after a whole number") {
  Phrase shape("(128, 4096, 7)", TokenKind::Number);
  shape.cutTo(10);
  CHECK(shape.text() == "(128, …");
}

TEST_CASE("every part of a line that render has broken leads to the line's place") {
  const Value question =
      Value::map({{"method", "history"},
                  {"arguments", position(example("lenet/dump/graph_build_0_0136.ir"), 207)},
                  {"base", example("lenet/dump")}});
  const Value lines = ask("render", Value(question).set("width", 78))["lines"];
  CHECK(lines.size() > ask("render", question)["lines"].size());
  for (const Value& line : lines.items()) {
    CHECK(displayWidth(line["text"].string()) <= 78);
    CHECK(line["location"].has("line"));
  }
}

TEST_CASE("a brief description starts with the user's line") {
  const Value node = position(example("lenet/dump/graph_build_0_0136.ir"), 207).set("brief", true);
  const std::string text = askForText("describe", node);
  CHECK(text.starts_with("train.py:26  x = self.relu(self.fc2(x))\n%15 = MatMul  Float32 (4, 84)\n"));
  CHECK(std::ranges::count(text, '\n') <= 9);
}

}  // namespace
}  // namespace irnav::testing
