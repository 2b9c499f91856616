#include "service/debugging/describe_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "service/debugging/frames.h"
#include "service/debugging/table.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kLabelWidth = 12;
constexpr size_t kPageWidth = 100;

Cell logicalType(const Value& typed) {
  const bool composite = !typed.has("shape") && contains(typed["type_text"].string(), "Tensor");
  Cell cell(shortened(typed[composite ? "type_text" : "type"].string(), 100), TokenKind::Type);
  if (typed.has("shape")) cell.add(cell.empty() ? "" : " ").add(shapeText(typed["shape"]), TokenKind::Number);
  if (typed.has("symbolic")) cell.add(" ").add(shortened(typed["symbolic"].string(), 100), TokenKind::Number);
  return cell;
}

Cell deviceType(const Value& typed, bool brief) {
  if (!typed.has("format") && !typed.has("device_type")) return {};
  const bool otherType =
      typed.has("device_type") && typed.has("shape") && typed["device_type"] != typed["type"];
  const bool otherShape = typed["device_shape"].size() > 0 && typed["device_shape"] != typed["shape"];
  if (brief && !otherType && !otherShape && typed["format"].string() == "DefaultFormat") return {};
  Cell cell = dimmed("on device");
  if (otherType) cell.add(" ").add(typed["device_type"].string(), TokenKind::Warning);
  if (typed.has("format")) cell.add(" ").add(typed["format"].string(), TokenKind::Keyword);
  if (otherShape) cell.add(" ").add(shapeText(typed["device_shape"]), TokenKind::Number);
  return cell;
}

class Description {
 public:
  Description(const Value& node, bool brief, Page& page) : node_(node), brief_(brief), page_(page) {}

  void write() {
    nodeCell(node_)
        .addApart(logicalType(node_))
        .addApart(deviceType(node_, brief_))
        .writeTo(page_.line(node_));
    if (node_["weight"].flag()) page_.add("  weight", TokenKind::Comment);
    if (node_["input"].flag()) page_.add("  input", TokenKind::Comment);
    writeNodes("may be", node_["candidates"]);
    writeNodes("operands", node_["operands"]);
    writeNodes("parameters", node_["parameters"]);
    writeNodes("receives", node_["arguments"]);
    if (node_.has("returns")) writeNodes("returns", Value::list({node_["returns"]}));
    writeFacts();
    writeNodes("gradient of", node_["forward"]);
    writeNodes("gradients", node_["gradients"]);
    writeAttributes();
    writeSource();
    for (const Value& note : node_["notes"].items()) {
      label(&note == node_["notes"].items().data() ? "notes" : "").add(note.string());
    }
  }

 private:
  Page& label(std::string_view text, const Value& location = {}) {
    return page_.line(location).add(text, TokenKind::Heading).padTo(kLabelWidth);
  }

  static Cell placeOf(const Value& item) {
    if (item.has("via")) return dimmed(fmt::format("passed at line {}", item["via"]["line"].integer()));
    std::vector<std::string> lines;
    for (const Value& candidate : item["candidates"].items()) {
      lines.push_back(std::to_string(candidate["line"].integer()));
    }
    if (!lines.empty()) return {"one of lines " + shortened(join(lines, ", "), 60), TokenKind::Warning};
    if (item["kind"].string() == "undefined") return dimmed("not in this file");
    return item["kind"].string() == "constant" ? Cell()
                                               : dimmed(fmt::format("line {}", item["line"].integer()));
  }

  void writeNodes(std::string_view title, const Value& nodes) {
    const size_t shown = std::min<size_t>(nodes.size(), brief_ ? 8 : 200);
    Table table;
    for (size_t at = 0; at < shown; ++at) {
      const Value& item = nodes.at(at);
      Cell remark;
      if (item.has("slot") && item.has("strategy"))
        remark = dimmed("split ").add(item["strategy"].string(), TokenKind::Number);
      if (item.has("candidate")) remark = dimmed("not sure");
      table.row(item, {operandCell(item), logicalType(item), deviceType(item, true), remark, placeOf(item)});
    }
    const size_t more = nodes.size() - shown + nodes.at(nodes.size() - 1)["omitted"].integer();
    if (more > 0) table.remark(0, dimmed(fmt::format("… {} more", more)));
    writeLabelled(title, table);
  }

  void writeLabelled(std::string_view title, const Table& table) {
    Page rows;
    table.writeTo(rows);
    for (const Page::Line& line : rows.lines()) {
      label(std::exchange(title, {}), line.location);
      for (const Page::Span& span : line.spans) page_.add(span.text, span.kind);
    }
  }

  void writeFacts() {
    const auto fact = [&](std::string_view title, std::string_view key, TokenKind kind) {
      if (node_.has(key)) label(title).add(shortened(node_[key].string(), 400), kind);
    };
    fact("strategy", "strategy", TokenKind::Number);
    fact("group", "group", TokenKind::String);
    fact("ranks", "ranks", TokenKind::Number);
    fact("peer", "peer", TokenKind::Plain);
    if (node_.has("nodes")) label("size").add(counted(node_["nodes"].integer(), "node"));
    fact("scope", node_.has("full_name") && !brief_ ? "full_name" : "scope", TokenKind::Namespace);
    if (brief_) return;
    label("in", node_).addPlace(node_);
    if (node_.has("graph") && node_["kind"].string() != "graph") {
      page_.add("  @" + node_["graph"].string(), TokenKind::Function);
    }
    page_.add("  " + counted(node_["uses"].integer(), "use"), TokenKind::Comment);
  }

  void writeAttributes() {
    const Value::Map& all = node_["attributes"].members();
    const size_t mostLines = brief_ ? 3 : 200;
    size_t lines = 0;
    size_t width = kPageWidth;
    for (size_t at = 0; at < all.size(); ++at) {
      Cell cell(shortened(all[at].first, 80), TokenKind::Property);
      cell.add(": ").add(shortened(all[at].second.string(), brief_ ? 60 : 400));
      if (width + cell.width() + 3 <= kPageWidth) {
        page_.add(",  ");
      } else if (lines == mostLines) {
        page_.add(fmt::format("  … {} more", all.size() - at), TokenKind::Comment);
        return;
      } else {
        label(lines++ == 0 ? "attributes" : "");
        width = kLabelWidth;
      }
      cell.writeTo(page_);
      width += cell.width() + 3;
    }
  }

  void writeSource() {
    if (!node_.has("source")) return;
    const Value frames = brief_ ? Value::list({node_["source"]}) : node_["frames"];
    writeLabelled("source", framesTable(frames, true, page_));
  }

  const Value& node_;
  bool brief_;
  Page& page_;
};

}  // namespace

void renderDescription(const Value& node, const Value& arguments, Page& page) {
  if (node.isMap()) Description(node, arguments["brief"].flag(), page).write();
}

}  // namespace irnav
