#include "grammar/samples.h"
#include "grammar/syntax.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

struct Census {
  size_t nodes = 0;
  size_t returns = 0;
  size_t graphs = 0;
  size_t frames = 0;
  size_t arrows = 0;
};

// Counted from how lines start, with no help from the grammar.
Census countLines(std::string_view text) {
  Census census;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view start = trimLeft(line);
    const auto startsWith = [&](auto... prefixes) { return (start.starts_with(prefixes) || ...); };
    if (start.size() > 1 && start[0] == '%' && isDigit(start[1])) ++census.nodes;
    if (startsWith("Return(", "return(", "Primitive::Return", "Primitive::return", "PrimitivePy::Return")) {
      ++census.returns;
    }
    if (startsWith("subgraph @", "funcgraph fg_")) ++census.graphs;
    if (startsWith("#") && contains(start.substr(0, 18), "In file ")) ++census.frames;
    if (startsWith("#--------")) ++census.arrows;
  }
  return census;
}

// Only what is complete counts: a statement in a graph and with operands, a frame with a position.
Census countSyntax(const Syntax& syntax, size_t& unparsed) {
  Census census;
  syntax.walk([&](TSNode node, TSNode parent) {
    const std::string_view type = typeOf(node);
    const auto isWholeStatement = [&] {
      return typeOf(parent) == "graph" && !ts_node_is_null(fieldOf(node, "operands"));
    };
    if (type == "node" && isWholeStatement()) ++census.nodes;
    if (type == "return" && ts_node_is_named(node) && isWholeStatement()) ++census.returns;
    if (type == "graph") ++census.graphs;
    if (type == "position") ++census.frames;
    if (type == "failure_arrow") ++census.arrows;
    if (type == "unparsed") ++unparsed;
  });
  return census;
}

void checkRun(const std::string& run) {
  size_t statements = 0;
  size_t unparsed = 0;
  forEachDump(run, [&](const std::string& path, std::string text) {
    INFO(path);
    const Syntax syntax(std::move(text));
    CHECK(!syntax.hasError());
    const Census expected = countLines(syntax.text());
    const Census found = countSyntax(syntax, unparsed);
    CHECK(found.nodes == expected.nodes);
    CHECK(found.returns == expected.returns);
    CHECK(found.graphs == expected.graphs);
    CHECK(found.frames == expected.frames);
    CHECK(found.arrows == expected.arrows);
    statements += found.nodes + found.returns;
  });
  INFO(run << ": " << unparsed << " unparsed in " << statements << " statements");
  CHECK(unparsed * 1000 < statements);
}

TEST_CASE("the bundled runs parse with no error, lose no statement, and rarely need the catch-all") {
  for (const std::string& run : exampleRuns()) checkRun(run);
}

TEST_CASE("the corpus parses with no error, loses no statement, and rarely needs the catch-all",
          "[.corpus]") {
  for (const std::string& run : corpusRuns()) checkRun(run);
}

TEST_CASE("documentation excerpts keep their nodes, types and frames", "[.corpus]") {
  size_t excerpts = 0;
  for (const std::string& path : filesUnder(publicSample())) {
    if (!contains(path, "/docs-") || !path.ends_with(".txt")) continue;
    INFO(path);
    ++excerpts;
    const Syntax syntax(readFile(path));
    std::string unnumbered;
    for (const std::string_view line : split(syntax.text(), '\n')) {
      std::string_view rest = trimLeft(line);
      if (const size_t digits = countDigits(rest); digits > 0) {
        rest.remove_prefix(digits);
        consume(rest, ":");
      }
      unnumbered.append(rest).append("\n");
    }
    const Census expected = countLines(unnumbered);
    CHECK(!syntax.hasError());
    CHECK(syntax.nodes("node").size() == expected.nodes);
    CHECK(syntax.nodes("position").size() == expected.frames);
    CHECK(syntax.nodes("type_signature").size() >= expected.nodes);
    // One page has blanks in the middle of two words.
    CHECK(syntax.nodes("unparsed").size() <= 2);
  }
  CHECK(excerpts > 20);
}

}  // namespace
}  // namespace irnav::testing
