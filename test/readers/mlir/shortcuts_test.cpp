// The quick ways through a file must give what the thorough way does.
#include <fmt/format.h>

#include <random>

#include "readers/mlir/mlir_reader.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::string programs() {
  std::string text = readFile(sourcePath("test/fuzz/mlir/generic.mlir"));
  for (const std::string& path : filesUnder(sourcePath("test/readers/mlir/programs"))) text += readFile(path);
  return text;
}

// Everything but byte offsets, with each line that is indented moved that much further.
std::vector<std::string> skeletonOf(const std::string& text, uint32_t indent) {
  std::string indented;
  for (const std::string_view line : split(text, '\n'))
    indented.append(line.starts_with(' ') ? indent : 0, ' ').append(line).append("\n");
  const Dump dump = mlir::reader().scan(Source::fromText(indented), Task());
  const auto unmoved = [&](uint32_t column) { return column > indent ? column - indent : column; };
  std::vector<std::string> facts;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    facts.push_back(fmt::format("{}:{}-{} {} {} {} {}", node.line, unmoved(node.column), node.lastLine,
                                dump.name(id).text(), dump.op(id).text(), node.graph,
                                static_cast<int>(node.role)));
    for (const Reference& use : dump.references(id)) {
      const auto [line, column, length] = dump.spanOf(use);
      facts.back() += fmt::format(" {}:{}+{}>{}", line, unmoved(column), length, dump.target(use));
    }
  }
  for (const Problem& problem : dump.problems())
    facts.push_back(fmt::format("{}: {}", problem.line, problem.message));
  return facts;
}

TEST_CASE("skimming a line finds what reading all of it does, in damaged text too") {
  std::mt19937 random(GENERATE(range(0, 60)));
  std::string text = programs();
  constexpr std::string_view kMarks = "%#!^@()[]{}<>-=:, \n\n";
  for (size_t edits = random() % 200; edits > 0; --edits)
    text.replace(random() % text.size(), random() % 2, 1, kMarks[random() % kMarks.size()]);
  constexpr uint32_t kTooLongToSkim = 5000;
  const auto skimmed = skeletonOf(text, 0);
  const auto read = skeletonOf(text, kTooLongToSkim);
  REQUIRE(skimmed.size() == read.size());
  for (size_t at = 0; at < read.size(); ++at) REQUIRE(skimmed[at] == read[at]);
}

TEST_CASE("the first definition in a large file is that of the whole index, and mostly does without it") {
  const std::string text = programs();
  const TempFolder folder;
  const std::string path = folder.write("large.mlir", text + "//" + std::string(limits::kMiB, '-') + "\n");
  Workspace indexed;
  const OpenStage stage = indexed.open(path, 1, Task());
  size_t quick = 0;
  for (const Reference& use : stage.dump().references()) {
    const NameSpan span = stage.dump().spanOf(use);
    const Value at = position(path, static_cast<int>(span.line), static_cast<int>(span.column));
    Workspace fresh;
    REQUIRE(ask(fresh, "definition", at) == ask(indexed, "definition", at));
    quick += fresh.usage().folders.empty() ? 1 : 0;
    ask(fresh, "definition", at);
    REQUIRE(fresh.usage().folders.size() == 1);
  }
  CHECK(quick > stage.dump().references().size() / 3);
}

}  // namespace
}  // namespace irnav::testing
