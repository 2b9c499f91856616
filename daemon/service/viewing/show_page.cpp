#include "service/viewing/show_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kOperandsShown = 16;
constexpr size_t kSourceBytes = 100;
constexpr size_t kNarrowestStatement = 16;

using Cell = std::vector<Page::Span>;
constexpr size_t kColumns = 4;  // statement, type, scope, place
using Cells = std::array<Cell, kColumns>;
constexpr std::array<size_t, kColumns> kWidest = {60, 32, 40, 28};

TokenKind kindNamed(std::string_view kind) {
  if (kind == "parameter") return TokenKind::Parameter;
  if (kind == "graph") return TokenKind::Function;
  if (kind == "constant") return TokenKind::Constant;
  return TokenKind::Variable;
}

void addOperands(const Value::List& operands, Cell& cell) {
  cell.push_back({"("});
  for (size_t i = 0; i < std::min(operands.size(), kOperandsShown); ++i) {
    if (i > 0) cell.push_back({", "});
    cell.push_back({operands[i]["text"].string(), kindNamed(operands[i]["kind"].string())});
  }
  if (operands.size() > kOperandsShown) {
    cell.push_back({fmt::format(", … {} more", operands.size() - kOperandsShown), TokenKind::Comment});
  }
  cell.push_back({")"});
}

void addLabel(const Value& labelled, Cell& cell) {
  const std::string& label = labelled["label"].string();
  if (!label.empty()) cell.push_back({"‹" + shortened(label, kWidest[0]) + "›", TokenKind::Comment});
}

Cell statementCell(const Value& row) {
  Cell cell = {{std::string(2 * static_cast<size_t>(row["depth"].integer()), ' ')}};
  const std::string& kind = row["kind"].string();
  if (kind == "graph") {
    const std::string unnamed = row.has("op") ? row["op"].string() : "region";
    cell.push_back({row.has("name") ? row["name"].string() : unnamed, TokenKind::Heading});
    addLabel(row, cell);
    return cell;
  }
  cell.push_back({row["name"].string(), kindNamed(kind)});
  addLabel(row, cell);
  if (!row.has("op")) return cell;
  if (row.has("name")) cell.push_back({" = "});
  const Value& called = row["called"];
  const bool isKeyword = !called.isNull() || !row.has("name");
  cell.push_back({row["op"].string(), isKeyword ? TokenKind::Keyword : TokenKind::Function});
  if (!called.isNull()) {
    cell.push_back({" "});
    cell.push_back({called["text"].string(), kindNamed(called["kind"].string())});
    addLabel(called, cell);
  }
  addOperands(row["operands"].items(), cell);
  return cell;
}

Cell typeCell(const Value& row) {
  Cell cell;
  const auto add = [&](std::string text, TokenKind kind) {
    if (text.empty()) return;
    if (!cell.empty()) cell.push_back({" "});
    cell.push_back({std::move(text), kind});
  };
  add(shortened(row["type"].string(), kWidest[1]), TokenKind::Type);
  add(shapeText(row["shape"]), TokenKind::Number);
  if (row.has("device_type")) add("as " + row["device_type"].string(), TokenKind::Warning);
  add(row["device_format"].string(), TokenKind::Property);
  return cell;
}

Cell scopeCell(const Value& row) {
  if (!row.has("short_scope")) return {};
  return {{(row["backward"].flag() ? "∇ " : "") + row["short_scope"].string(), TokenKind::Namespace}};
}

Cell placeCell(const Value& frame) {
  if (frame.isNull()) return {};
  const std::string& path = frame["path"].string();
  const std::string_view name = std::string_view(path).substr(path.find_last_of("/\\") + 1);
  // The dump itself doubts a shared frame.
  return {{fmt::format("{}:{}{}", name, frame["line"].integer(), frame["shared"].flag() ? "?" : ""),
           TokenKind::Path}};
}

Cells cellsOf(const Value& row) {
  return {statementCell(row), typeCell(row), scopeCell(row), placeCell(row["source"])};
}

size_t widthOf(const Cell& cell) {
  size_t width = 0;
  for (const Page::Span& span : cell) width += displayWidth(span.text);
  return width;
}

// Wide enough for all cells but the overlong, which push the rest of their own row aside.
std::array<size_t, kColumns> columnWidths(const std::vector<Cells>& table) {
  std::array<size_t, kColumns> widths = {};
  for (const Cells& cells : table) {
    for (size_t column = 0; column < kColumns; ++column) {
      const size_t width = widthOf(cells[column]);
      if (width <= kWidest[column]) widths[column] = std::max(widths[column], width);
    }
  }
  return widths;
}

// A constant or a long name may end halfway. A node's number may not: it would read as another.
void cutTo(size_t width, Cell& cell) {
  if (widthOf(cell) <= width) return;
  Page::Span last;
  while (widthOf(cell) >= width) {
    last = std::move(cell.back());
    cell.pop_back();
  }
  const size_t room = width - widthOf(cell) - 1;
  while (displayWidth(last.text) > room) {
    size_t end = std::min(last.text.size() - 1, 4 * room);
    while (end > 0 && (static_cast<unsigned char>(last.text[end]) & 0xC0U) == 0x80U) --end;
    last.text.resize(end);
  }
  if (last.kind == TokenKind::Variable) last.text.clear();
  cell.push_back({last.text + "…", last.kind});
}

// Keeps the types within `room`: first with less padding, then by cutting the statements that need it.
void fitTypes(size_t room, std::vector<Cells>& table, std::array<size_t, kColumns>& widths) {
  const auto roomBeside = [&](size_t typeWidth) {
    return std::max(room - std::min(room, typeWidth + 2), kNarrowestStatement);
  };
  size_t widestType = 0;
  for (Cells& cells : table) {
    if (cells[1].empty()) continue;
    widestType = std::max(widestType, widthOf(cells[1]));
    cutTo(roomBeside(widthOf(cells[1])), cells[0]);
  }
  widths[0] = std::min(widths[0], roomBeside(widestType));
}

std::string textOf(std::initializer_list<Cell> cells) {
  std::vector<std::string> parts;
  for (const Cell& cell : cells) {
    if (cell.empty()) continue;
    std::string& part = parts.emplace_back();
    for (const Page::Span& span : cell) part += span.text;
  }
  return printable(join(parts, "  "));
}

void addGutter(const Value& row, size_t digits, Page& page) {
  page.add(fmt::format("{:>{}} ", row["line"].integer(), digits), TokenKind::Comment);
  if (row.has("error")) {
    page.add("✗", TokenKind::Error);
  } else if (row.has("stack_depth")) {
    page.add("→", TokenKind::Warning);
  } else {
    page.add(" ");
  }
}

}  // namespace

void renderRows(const Value& rows, const Value& arguments, Page& page) {
  std::vector<Cells> table;
  size_t digits = 0;
  for (const Value& row : rows.items()) {
    table.push_back(cellsOf(row));
    digits = std::max(digits, std::to_string(row["line"].integer()).size());
  }
  auto widths = columnWidths(table);
  if (const int64_t width = arguments["width"].integer(); width > 0) {
    fitTypes(std::max(static_cast<size_t>(width), digits + 2) - (digits + 2), table, widths);
  }

  std::string_view lastSource;
  for (size_t i = 0; i < table.size(); ++i) {
    const Value& row = rows.at(i);
    const Value& banner = row["banner"];
    if (i > 0 && (!banner.isNull() || (row["kind"].string() == "graph" && row["depth"].integer() == 0)))
      page.line();
    if (!banner.isNull()) page.line(banner).add(banner["text"].string(), TokenKind::Comment);
    addGutter(row, digits, page.line(row));
    size_t start = digits + 2;
    for (size_t column = 0; column < kColumns; ++column) {
      if (column > 0 && !table[i][column].empty()) page.add(" ").padTo(start);
      for (const Page::Span& span : table[i][column]) page.add(span.text, span.kind);
      if (widths[column] > 0) start += widths[column] + 2;
    }
    const std::string_view source = trim(row["source"]["text"].string());
    if (!source.empty() && source != lastSource) {
      page.add(" ").padTo(start).add(shortened(source, kSourceBytes), TokenKind::Comment);
      lastSource = source;
    }
    if (const std::string_view error = trim(row["error"].string()); !error.empty()) {
      page.line(row).padTo(digits + 6).add(error.substr(0, error.find('\n')), TokenKind::Error);
    }
  }
}

std::string hintOf(const Value& row) {
  return textOf({typeCell(row), scopeCell(row), placeCell(row["source"])});
}

std::string typeHintOf(const Value& row) { return textOf({typeCell(row)}); }

std::string originHintOf(const Value& row) { return textOf({scopeCell(row), placeCell(row["source"])}); }

}  // namespace irnav
