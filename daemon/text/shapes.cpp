#include "queries/shapes.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/spelling.h"
#include "text/table.h"

namespace irnav {

void writeText(const Shapes& shapes, Page& page) {
  if (shapes.empty()) return;
  Phrase& summary = page.line().add(heading(counted(shapes.size() + shapes.omitted, "tensor")));
  summary.add(heading(shapes.perRank ? " on this rank" : ""));
  if (shapes.corrected > 0)
    summary.add(fmt::format("; the dump has another shape or none for {}", shapes.corrected));
  if (shapes.unknown > 0) summary.add(fmt::format("; {} more could not be computed", shapes.unknown));
  Table table;
  for (const ShapedNode& node : shapes) {
    const TypeDetails& type = node.type;
    const bool differs = type.shape && type.shape != type.inferredShape;
    const Phrase remark =
        differs ? dimmed("dump " + formatShape(*type.shape)) : dimmed(node.stated ? "no rule" : "");
    table.row(node, {spellLine(node), spellNode(node),
                     Phrase(type.inferredElement, TokenKind::Type).addWord(spellShape(type.inferredShape)),
                     remark, node.source && node.source->user ? spellSource(node.source) : Phrase()});
  }
  table.writeTo(page);
}

}  // namespace irnav
