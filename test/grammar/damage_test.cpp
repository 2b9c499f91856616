#include <array>
#include <random>

#include "grammar/samples.h"
#include "grammar/syntax.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

class Editor {
 public:
  size_t below(size_t bound) { return random_() % bound; }

  // Stays between `begin` and `end`, and adds no line.
  Edit within(size_t begin, size_t end) {
    static constexpr auto kPieces = std::to_array<std::string_view>(
        {"",  "",    "(",        ")",  "[",      "]",     "{",       "}",    "<",  ">", "\"",
         "'", ",",   ":",        "=",  "#",      "%",     "%1",      "@",    "$(", " ", "x",
         "7", "...", "\xE7\xBD", "网", "Return", "call ", "%para2_", " -> ", "\\", "/"});
    const size_t offset = begin + below(end - begin);
    const size_t removed = below(8) == 0 ? end - offset : std::min(below(4), end - offset);
    return {offset, removed, std::string(kPieces[below(kPieces.size())])};
  }

  Edit anywhere(const std::string& text) {
    if (text.empty()) return {0, 0, "%0(x) = f("};
    Edit edit = within(0, text.size());
    edit.removed = std::min(edit.removed, below(100));
    if (below(4) == 0) edit.inserted = below(2) == 0 ? "\n" : text.substr(below(text.size()), below(60));
    return edit;
  }

 private:
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same edits on every run
};

std::vector<std::string> smallDumps() {
  std::vector<std::string> dumps = syntaxSamples();
  REQUIRE(dumps.size() > 20);
  dumps.push_back(readFile(example("shape-error/rank_0/om/analyze_fail.ir")).substr(0, 12'000));
  dumps.push_back(readFile(example("lenet/dump/graph_build_0_0136.ir")).substr(0, 12'000));
  return dumps;
}

// The named nodes that start outside the given lines, each with its line and parent.
std::string outside(const Syntax& syntax, uint32_t firstLine, uint32_t lastLine) {
  std::string nodes;
  syntax.walk([&](TSNode node, TSNode parent) {
    if (!ts_node_is_named(node) || (lineOf(node) >= firstLine && lineOf(node) <= lastLine)) return;
    if (ts_node_is_extra(node)) return;  // its parent depends on what follows
    nodes.append(std::to_string(lineOf(node))).append(" ").append(typeOf(parent));
    nodes.append(" ").append(typeOf(node)).append("\n");
  });
  return nodes;
}

// Shows only where two long listings part.
void requireSame(std::string_view found, std::string_view expected) {
  const size_t same = std::ranges::mismatch(found, expected).in1 - found.begin();
  const size_t start = found.substr(0, same).rfind('\n') + 1;
  const size_t length = same - start + 80;
  REQUIRE(std::string(found.substr(start, length)) == std::string(expected.substr(start, length)));
}

std::string shapeOf(std::string text) {
  const Syntax syntax(std::move(text));
  CHECK(!syntax.hasError());
  return outside(syntax, 0, 0);
}

std::string withLineEnds(std::string_view text, std::string_view lineEnd) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? lineEnd : std::string_view(&c, 1);
  return changed;
}

void checkDamageStaysInItsStatement(const std::string& text, int edits, Editor& editor) {
  const Syntax whole(text);
  const std::vector<TSNode> statements = whole.nodes("node");
  for (int i = 0; i < edits && !statements.empty(); ++i) {
    const TSNode statement = statements[editor.below(statements.size())];
    const size_t start = ts_node_start_byte(statement);
    const size_t begin = i % 2 == 0 ? start : start + editor.below(whole.textOf(statement).size());
    const size_t end = std::min(text.find('\n', begin), text.size());
    if (begin == end) continue;
    const Edit edit = editor.within(begin, end);
    const Syntax damaged(std::string(text).replace(edit.offset, edit.removed, edit.inserted));
    const uint32_t lastLine = ts_node_end_point(statement).row + 1;
    INFO(damaged.text().substr(start, whole.textOf(statement).size()));
    REQUIRE(!damaged.hasError());
    requireSame(outside(damaged, lineOf(statement), lastLine), outside(whole, lineOf(statement), lastLine));
  }
}

void checkReparsing(const std::string& text, int sessions, Editor& editor) {
  for (int session = 0; session < sessions; ++session) {
    Syntax syntax(text);
    for (int i = 0; i < 5; ++i) {
      const std::string before = syntax.text();
      const Edit edit = editor.anywhere(before);
      syntax.apply(edit);
      INFO(before << "\nat " << edit.offset << ", " << edit.removed << " bytes become: " << edit.inserted);
      REQUIRE(!syntax.hasError());
      requireSame(syntax.layout(), Syntax(syntax.text()).layout());
    }
  }
}

TEST_CASE("damage to a statement changes nothing outside it") {
  Editor editor;
  for (const std::string& text : smallDumps()) {
    // A damaged text has no clear statements to start from.
    const Syntax syntax(text);
    if (syntax.nodes("graph").empty() || !syntax.nodes("unparsed").empty()) continue;
    checkDamageStaysInItsStatement(text, 150, editor);
  }
}

TEST_CASE("an incremental reparse gives the tree of a fresh parse") {
  Editor editor;
  for (const std::string& text : smallDumps()) checkReparsing(text, 30, editor);
}

TEST_CASE("damage and reparsing behave in every release's syntax", "[.corpus]") {
  Editor editor;
  for (const std::string& run : corpusRuns()) {
    if (!contains(run, "release-") && run != publicSample()) continue;
    forEachDump(run, [&](const std::string& path, const std::string& text) {
      if (text.size() > 50'000) return;
      INFO(path);
      checkDamageStaysInItsStatement(text, 4, editor);
      checkReparsing(text, 1, editor);
    });
  }
}

TEST_CASE("line ends, a byte order mark and trailing blanks do not change the tree") {
  for (const std::string& text : smallDumps()) {
    INFO(text);
    const std::string expected = shapeOf(text);
    requireSame(shapeOf(withLineEnds(text, "\r\n")), expected);
    requireSame(shapeOf(withLineEnds(text, "  \n")), expected);
    requireSame(shapeOf(withLineEnds(text, "\t\r\n")), expected);
    requireSame(shapeOf("\xEF\xBB\xBF" + text), expected);
    requireSame(shapeOf(std::string(trimRight(text))), expected);
    requireSame(shapeOf(text + std::string(100, '\0')), expected);
  }
}

TEST_CASE("a file that is cut off anywhere keeps all that stands before the cut line or string") {
  for (const std::string& text : syntaxSamples()) {
    const Syntax whole(text);
    const std::vector<TSNode> strings = whole.nodes("string");
    for (size_t size = 0; size < text.size(); ++size) {
      const Syntax cut(text.substr(0, size));
      auto line = static_cast<uint32_t>(std::count(cut.text().begin(), cut.text().end(), '\n') + 1);
      for (const TSNode string : strings) {
        if (ts_node_end_byte(string) > size) line = std::min(line, lineOf(string));
      }
      INFO(cut.text());
      REQUIRE(!cut.hasError());
      requireSame(outside(cut, line, UINT32_MAX), outside(whole, line, UINT32_MAX));
    }
  }
}

TEST_CASE("edits that once misled the parser") {
  struct Case {
    std::string text;
    Edit edit;
  };
  const std::vector<Case> cases = {
      {"%0 = F(\"a\", ", {12, 0, "b "}},
      {"# scope: (\n  # scope: (a)", {10, 1, ""}},
      {"%para7 : ", {9, 0, ""}},
      {"%para2 =  : <null>", {12, 0, "x : "}},
      {"1 ", {1, 0, ">"}},
      {"x #====", {0, 1, ""}},
      {"funcgraph fg_2[fg_1](", {20, 1, "Return"}},
  };
  for (const auto& [text, edit] : cases) {
    INFO(text);
    Syntax syntax(text);
    syntax.apply(edit);
    CHECK(!syntax.hasError());
    requireSame(syntax.layout(), Syntax(syntax.text()).layout());
  }
}

TEST_CASE("only an overlong type line is opaque") {
  const auto tupleOf = [](int count) {
    std::string text = "  %0(x) = MakeTuple()\n      : (";
    for (int i = 0; i < count; ++i) text += "<Tensor[Float32], (2, 3)>, ";
    return Syntax(text + "<null>) -> (<null>)\n      # Scope: (Default)\n");
  };
  CHECK(tupleOf(30).nodes("type").size() == 32);
  CHECK(tupleOf(40).nodes("type").empty());
  CHECK(tupleOf(40).nodes("opaque_types").size() == 1);
  CHECK(tupleOf(40).nodes("scope").size() == 1);
}

}  // namespace
}  // namespace irnav::testing
