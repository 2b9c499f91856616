#include "queries/describe.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/frames.h"
#include "text/spelling.h"
#include "text/symptoms/phrases.h"

namespace irnav {
namespace {

constexpr size_t kLabelWidth = 12;

std::vector<Phrase> relatedCells(const NodeInfo& node) {
  return {spellNode(node), spellWholeType(node.type), {}, dimmed(fmt::format("line {}", node.line))};
}

std::vector<Phrase> relatedCells(const GradientNode& node) {
  std::vector<Phrase> cells = relatedCells(static_cast<const NodeInfo&>(node));
  cells[2] = dimmed(node.candidate ? "not sure" : "");
  return cells;
}

std::vector<Phrase> relatedCells(const PassedArgument& argument) {
  return {spellOperand(argument),
          spellWholeType(argument.type),
          {},
          dimmed(fmt::format("passed at line {}", argument.via.line))};
}

std::vector<Phrase> relatedCells(const Operand& operand) {
  std::vector<Phrase> cells = relatedCells(static_cast<const NodeInfo&>(operand));
  cells[0] = spellOperand(operand);
  if (!operand.strategy.empty()) cells[2] = dimmed("split ").add(operand.strategy, TokenKind::Number);
  std::vector<std::string> lines;
  lines.reserve(operand.candidates.size());
  for (const Location& candidate : operand.candidates) lines.push_back(std::to_string(candidate.line));
  if (!lines.empty()) cells[3] = warning("one of lines " + shortened(join(lines, ", "), 60));
  if (operand.kind == NodeKind::Undefined) cells[3] = dimmed("not in this file");
  if (operand.kind == NodeKind::Constant) cells[3] = {};
  return cells;
}

class DescriptionText {
 public:
  DescriptionText(const Description& node, bool brief, Page& page)
      : node_(node), brief_(brief), page_(page) {}

  void write() {
    if (node_.source && leadsWithSource()) writeOwnLine(*node_.source);
    Phrase& title = page_.line(node_).add(spellNode(node_)).addApart(spellWholeType(node_.type, !brief_));
    title.addApart(dimmed(node_.weight ? "weight" : "")).addApart(dimmed(node_.input ? "input" : ""));
    writeNodes("may be", node_.candidates);
    writeNodes("operands", node_.operands);
    writeNodes("parameters", node_.parameters);
    writeNodes("receives", node_.arguments);
    if (node_.returns) writeNodes("returns", Listing<NodeInfo>{{*node_.returns}});
    for (const auto& [title, fact] : spellFacts(node_.run)) label(title).add(fact);
    writeFacts();
    writeNodes("gradient of", node_.forward);
    if (!brief_) writeNodes("gradients", node_.gradients);
    writeAttributes();
    writeOrigin();
    std::string_view first = "notes";
    for (const std::string& note : notesOn(node_.statement)) label(std::exchange(first, {})).add(note);
  }

 private:
  void writeOrigin() {
    constexpr size_t kCellsShown = 4;
    if (node_.serves) writeNodes("serves", Listing<NodeInfo>{{*node_.serves}});
    if (node_.cell)
      label("cell").add(node_.cell->empty() ? dimmed("the top Cell")
                                            : Phrase(*node_.cell, TokenKind::Namespace));
    if (!node_.cells.empty()) {
      Phrase& line = label("cells");
      const size_t shown = std::min(node_.cells.size(), kCellsShown);
      for (const std::string& cell : std::span(node_.cells).first(shown))
        line.add(cell.empty() ? dimmed("the top Cell") : Phrase(cell, TokenKind::Namespace)).add("  ");
      line.add(spellMore(node_.cells.size() - shown));
    }
    if (!node_.sources.empty()) {
      Listing<FrameInfo> lines = node_.sources;
      for (FrameInfo& line : lines) line.origin.reset();
      framesTable(lines, false, page_).writeTo(page_, kLabelWidth, heading("sources"));
    } else if (node_.source && !leadsWithSource()) {
      const Listing<FrameInfo> frames = brief_ ? Listing<FrameInfo>{{*node_.source}} : node_.frames;
      framesTable(frames, true, page_).writeTo(page_, kLabelWidth, heading("source"));
    }
  }

  bool leadsWithSource() const { return brief_ && node_.source && node_.source->user; }

  void writeOwnLine(const FrameInfo& frame) {
    page_.line(targetOf(frame)).add(spellSource(frame)).addApart(plain(shortened(trim(frame.text), 160)));
    if (frame.shared) page_.line().add(warning("This line may be another use's of the same code."));
  }

  Phrase& label(std::string_view text, const Place& target = {}) {
    return page_.line(target).add(heading(text)).padTo(kLabelWidth);
  }

  template <typename Item>
  void writeNodes(std::string_view title, const Listing<Item>& nodes) {
    const size_t shown = std::min<size_t>(nodes.size(), brief_ ? 8 : 200);
    Table table;
    for (const Item& node : std::span(nodes).first(shown)) table.row(node, relatedCells(node));
    if (const size_t more = nodes.size() - shown + nodes.omitted; more > 0) table.remark(0, spellMore(more));
    table.writeTo(page_, kLabelWidth, heading(title));
  }

  void writeFacts() {
    const auto fact = [&](std::string_view title, std::string_view text, TokenKind kind) {
      if (!text.empty()) label(title).add(shortened(text, 400), kind);
    };
    const Details& statement = node_.statement;
    fact("strategy", statement.strategy, TokenKind::Number);
    fact("group", node_.group, TokenKind::String);
    fact("ranks", node_.ranks, TokenKind::Number);
    fact("peer", node_.peer, TokenKind::Plain);
    if (node_.nodes) label("size").add(counted(*node_.nodes, "node"));
    if (brief_ && node_.cell) return;  // The Cell says the same in fewer words.
    fact("scope", statement.fullName.empty() || brief_ ? node_.scope : statement.fullName,
         TokenKind::Namespace);
    if (brief_) return;
    Phrase& place = label("in", node_).add(page_.spell(node_));
    if (!node_.graph.empty() && node_.kind != NodeKind::Graph)
      place.add("  @" + node_.graph, TokenKind::Function);
    place.add(dimmed("  " + counted(node_.uses, "use")));
  }

  void writeAttributes() {
    const size_t pageWidth = brief_ ? 72 : 100;
    const std::vector<Attribute>& all = node_.statement.attributes;
    const size_t mostLines = brief_ ? 1 : 200;
    size_t lines = 0;
    size_t width = pageWidth;
    for (size_t at = 0; at < all.size(); ++at) {
      const Phrase pair = spellAttribute(all[at], brief_ ? 60 : 400);
      if (width + pair.width() + 3 <= pageWidth) {
        page_.lastLine().add(",  ");
      } else if (lines == mostLines) {
        page_.lastLine().addApart(spellMore(all.size() - at));
        return;
      } else {
        label(lines++ == 0 ? "attributes" : "");
        width = kLabelWidth;
      }
      page_.lastLine().add(pair);
      width += pair.width() + 3;
    }
  }

  const Description& node_;
  bool brief_;
  Page& page_;
};

}  // namespace

void writeText(const Description& node, const DescribeArguments& arguments, Page& page) {
  DescriptionText(node, arguments.brief, page).write();
}

}  // namespace irnav
