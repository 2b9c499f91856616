// The answers that are a plain list, with one line for each item.
#include <fmt/format.h>

#include "queries/graph.h"
#include "queries/index.h"
#include "queries/outline.h"
#include "queries/references.h"
#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"

namespace irnav {
namespace {

// `path:line:column: text`, as compilers and grep print them.
void writeLocation(const Place& place, std::string_view text, Page& page) {
  page.line(place).add(page.spell(place)).add(": ").add(text);
}

}  // namespace

void writeText(const Listing<Location>& locations, Page& page) {
  for (const Location& location : locations) writeLocation(location, location.text, page);
}

void writeText(const Listing<NameUse>& uses, Page& page) {
  for (const NameUse& use : uses) writeLocation(use, use.text, page);
}

void writeText(const std::vector<StageInfo>& stages, Page& page) {
  for (const StageInfo& stage : stages) writeLocation(stage, stage.name, page);
}

void writeText(const Listing<Token>& tokens, const ExcerptArguments& arguments, Page& page) {
  for (const Token& token : tokens) {
    writeLocation({arguments.at.path, token.line, token.column},
                  fmt::format("{} of length {}", nameOf(token.kind), token.length), page);
  }
}

void writeText(const IndexSummary& index, Page& page) {
  page.line().add(fmt::format("{}, {}, {}", counted(index.files, "file"), humanBytes(index.bytes),
                              counted(index.nodes, "node")));
}

void writeText(const CheckReport& report, Page& page) {
  writeText(report.unparsed, page);
  writeText(report.unresolved, page);
  page.line().add(
      heading(fmt::format("{}: {}, {}", counted(report.files, "file"),
                          counted(report.unparsed.size() + report.unparsed.omitted, "unparsed line"),
                          (report.unresolved.omitted > 0 ? "more than " : "") +
                              counted(report.unresolved.size(), "unresolved reference"))));
}

void writeText(const Outline& outline, Page& page) {
  const size_t digits = outline.symbols.empty() ? 0 : std::to_string(outline.symbols.back().line).size();
  for (const Symbol& symbol : outline.symbols) {
    page.line(symbol)
        .add(dimmed(fmt::format("{:>{}}", symbol.line, digits)))
        .add(std::string(2 + size_t{2} * symbol.depth, ' '))
        .add(spellNode(symbol, Names::Whole));
  }
}

void writeText(const GraphPicture& picture, Page& page) {
  for (const std::string_view line : split(trimRight(picture.text), '\n')) page.line().add(line);
}

}  // namespace irnav
