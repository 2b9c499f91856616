#include "queries/calls.h"

#include <fmt/format.h>

#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {
namespace {

void writeCalls(std::string_view title, const std::vector<CallEntry>& links, const GraphInfo& start,
                Page& page) {
  std::vector<size_t> depths(links.size());
  std::ranges::transform(links, depths.begin(), [](const CallEntry& link) { return link.depth.value_or(1); });
  const std::vector<std::string> rails = treeRails(depths);
  Table table;
  for (size_t at = 0; at < links.size(); ++at) {
    const CallEntry& link = links[at];
    Phrase remarks =
        dimmed(fmt::format("{} at line {}", link.called ? "called" : "passed as a value", link.site.line));
    if (link.again == true)
      remarks.addApart(link.line == start.line ? warning("↻ back to the start") : dimmed("see above"));
    table.row(link.depth ? Place(link) : Place(link.site), {spellLine(link),
                                                            dimmed(rails[at]).add(spellNode(link)),
                                                            {link.role, TokenKind::Keyword},
                                                            remarks.addApart(dimmed(link.more ? "…" : ""))});
  }
  page.paragraph().add(heading(title));
  table.writeTo(page, 2);
}

}  // namespace

void writeText(const Calls& calls, Page& page) {
  const GraphInfo& graph = calls.graph;
  page.line(graph)
      .add(spellNode(graph))
      .addApart({graph.role, TokenKind::Keyword})
      .add("  ")
      .add(page.spell(graph));
  writeCalls(calls.callers.empty() ? "No callers" : "Callers", calls.callers, graph, page);
  writeCalls(calls.tree.empty() ? "No callees" : "Callees", calls.tree, graph, page);
}

}  // namespace irnav
