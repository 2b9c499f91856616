#include "service/debugging/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kLongestName = 56;
// One long cell sticks out instead of pushing every other row to the right.
constexpr size_t kWidestColumn = 72;

bool isPlainLayout(std::string_view format) { return format.empty() || format == "DefaultFormat"; }

}  // namespace

Cell& Cell::add(std::string_view text, TokenKind kind) {
  if (text.empty()) return *this;
  spans_.push_back({printable(text), kind});
  width_ += displayWidth(spans_.back().text);
  return *this;
}

Cell& Cell::add(const Cell& other) {
  spans_.insert(spans_.end(), other.spans_.begin(), other.spans_.end());
  width_ += other.width_;
  return *this;
}

Cell& Cell::addApart(const Cell& other) { return add(empty() || other.empty() ? "" : "  ").add(other); }

Cell& Cell::alignRight() {
  right_ = true;
  return *this;
}

void Cell::writeTo(Page& page) const {
  for (const Page::Span& span : spans_) page.add(span.text, span.kind);
}

void Table::row(const Value& location, std::vector<Cell> cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  Value place;
  for (const char* key : {"path", "line", "column"}) {
    if (location.has(key)) place.set(key, location[key]);
  }
  rows_.push_back({std::move(place), std::move(cells)});
}

void Table::remark(size_t column, Cell text, const Value& location) {
  std::vector<Cell> cells(column);
  cells.push_back(std::move(text));
  row(location, std::move(cells));
}

void Table::writeTo(Page& page, size_t indent) const {
  std::vector<size_t> widths;
  for (const Row& each : rows_) {
    widths.resize(std::max(widths.size(), each.cells.size()));
    for (size_t at = 0; at < each.cells.size(); ++at) {
      const Cell& cell = each.cells[at];
      const bool last = at + 1 == each.cells.size() && !cell.isRightAligned();
      const size_t width = last || cell.width() > kWidestColumn ? 1 : cell.width();
      widths[at] = std::max(widths[at], width);
    }
  }
  for (const Row& each : rows_) {
    page.line(each.location);
    size_t written = 0;
    size_t start = indent;
    for (size_t at = 0; at < each.cells.size(); ++at) {
      const Cell& cell = each.cells[at];
      if (!cell.empty()) {
        const size_t slack = cell.isRightAligned() ? widths[at] - std::min(widths[at], cell.width()) : 0;
        const size_t from = std::max(start + slack, written == 0 ? 0 : written + kGap);
        cell.writeTo(page.add(std::string(from - written, ' ')));
        written = from + cell.width();
      }
      if (widths[at] > 0) start += widths[at] + kGap;
    }
  }
}

Cell plain(std::string_view text) { return {text, TokenKind::Plain}; }
Cell dimmed(std::string_view text) { return {text, TokenKind::Comment}; }
Cell numberCell(int64_t number) { return Cell(std::to_string(number), TokenKind::Number).alignRight(); }

Cell lineCell(const Value& location) {
  return Cell(std::to_string(location["line"].integer()), TokenKind::Path).alignRight();
}

std::string shortGraphName(std::string_view name) {
  constexpr size_t kHead = 14;
  constexpr size_t kTail = 24;
  if (name.size() <= kHead + kTail + 4) return std::string(name);
  std::string_view tail = name.substr(name.size() - kTail);
  while (!tail.empty() && utf8Length(tail) == 0) tail.remove_prefix(1);
  return shortened(name, kHead).append(tail);
}

Cell operationCell(const Value& node) {
  const std::string& callee = node["callee"].string();
  const bool lookedUp = !callee.empty() && callee[0] != '@' && callee[0] != '%';
  Cell cell(shortened(lookedUp ? callee : node["op"].string(), kLongestName), TokenKind::Function);
  if (!callee.empty() && !lookedUp) cell.add(" ").add(shortGraphName(callee), TokenKind::Function);
  if (node["branch"].flag() && callee.starts_with('%')) cell.add(" (a branch)", TokenKind::Comment);
  if (node.has("label"))
    cell.add(" ").add(shortened(node["label"].string(), kLongestName), TokenKind::String);
  return cell;
}

Cell nodeCell(const Value& node) {
  const std::string& kind = node["kind"].string();
  const TokenKind ofValue = kind == "parameter" ? TokenKind::Parameter : TokenKind::Variable;
  Cell cell(shortened(node["name"].string(), kLongestName + 16),
            kind == "graph" ? TokenKind::Function : ofValue);
  return cell.add(cell.empty() || !node.has("op") ? "" : " = ").add(operationCell(node));
}

Cell typeCell(const Value& node) {
  const std::string& type =
      node[node.has("device_type") && node.has("shape") ? "device_type" : "type"].string();
  Cell cell(shortened(type, 40), TokenKind::Type);
  if (node.has("shape")) cell.add(cell.empty() ? "" : " ").add(shapeText(node["shape"]), TokenKind::Number);
  if (!isPlainLayout(node["format"].string())) cell.add(" ").add(node["format"].string(), TokenKind::Keyword);
  return cell;
}

Cell changeCell(const Value& node) {
  const Value& was = node["was"];
  if (was.isNull()) return {};
  std::string text = "←";
  if (was.has("type")) text += " " + was["type"].string();
  if (was.has("shape")) text += " " + shapeText(was["shape"]);
  if (was.has("format")) text += " " + was["format"].string();
  return {text, TokenKind::Changed};
}

std::vector<std::string> treeRails(const Value& items) {
  constexpr size_t kDeepestDrawn = 24;
  std::vector<std::string> rails(items.size());
  std::vector<bool> continues;  // by depth: whether a sibling follows
  for (size_t at = items.size(); at-- > 0;) {
    const auto depth = static_cast<size_t>(std::max<int64_t>(items.at(at)["depth"].integer(), 1));
    continues.resize(depth + 1);
    if (depth > kDeepestDrawn) rails[at] = "… ";
    for (size_t level = depth > kDeepestDrawn ? depth - kDeepestDrawn + 2 : 2; level < depth; ++level) {
      rails[at] += continues[level] ? "│ " : "  ";
    }
    if (depth > 1) rails[at] += continues[depth] ? "├ " : "└ ";
    continues[depth] = true;
  }
  return rails;
}

std::string_view baseName(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

Cell frameCell(const Value& frame) {
  if (frame.isNull()) return {};
  Cell cell(fmt::format("{}:{}", baseName(frame["path"].string()), frame["line"].integer()),
            frame["user"].flag() ? TokenKind::Path : TokenKind::Comment);
  return cell.add(frame["shared"].flag() ? "?" : "", TokenKind::Warning);
}

Cell operandCell(const Value& operand) {
  if (operand.has("of"))
    return nodeCell(operand).add(" of ", TokenKind::Comment).add(nodeCell(operand["of"]));
  if (operand.has("name") || operand.has("op")) return nodeCell(operand);
  const bool constant = operand["kind"].string() == "constant";
  Cell cell(shortened(operand["operand"].string(), kLongestName),
            constant ? TokenKind::Constant : TokenKind::Variable);
  if (operand.has("meaning")) cell.add(" = ").add(operand["meaning"].string(), TokenKind::Type);
  return cell;
}

}  // namespace irnav
