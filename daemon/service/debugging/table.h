// Rows of coloured cells that line up, and the cells that several answers share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/page.h"

namespace irnav {

class Cell {
 public:
  Cell() = default;
  Cell(std::string_view text, TokenKind kind) { add(text, kind); }

  Cell& add(std::string_view text, TokenKind kind = TokenKind::Plain);
  Cell& add(const Cell& other);
  Cell& addApart(const Cell& other);  // after two spaces, when both have text
  Cell& alignRight();

  bool empty() const { return spans_.empty(); }
  size_t width() const { return width_; }
  bool isRightAligned() const { return right_; }
  void writeTo(Page& page) const;

 private:
  std::vector<Page::Span> spans_;
  size_t width_ = 0;
  bool right_ = false;
};

class Table {
 public:
  void row(const Value& location, std::vector<Cell> cells);
  // A line that starts in that column and does not widen it.
  void remark(size_t column, Cell text, const Value& location = {});
  // Columns in which no row has text take no room.
  void writeTo(Page& page, size_t indent = 0) const;

 private:
  struct Row {
    Value location;
    std::vector<Cell> cells;
  };
  std::vector<Row> rows_;
};

Cell plain(std::string_view text);
Cell dimmed(std::string_view text);
Cell numberCell(int64_t number);
Cell lineCell(const Value& location);    // 207
Cell operationCell(const Value& node);   // MatMul; call @g; block2; resolve weight
Cell nodeCell(const Value& node);        // %15 = MatMul
Cell typeCell(const Value& node);        // Float16 (4, 84) FRACTAL_NZ
Cell changeCell(const Value& node);      // ← Float32 (4, 120)
Cell frameCell(const Value& frame);      // train.py:24
Cell operandCell(const Value& operand);  // %13 = ReLU; I64(42) = Float16

// What to draw before each item of a tree that is listed depth first, with `depth` from 1.
std::vector<std::string> treeRails(const Value& items);

// Without its middle, if it is long: both ends tell graphs apart.
std::string shortGraphName(std::string_view name);

// What a path is called, whichever system wrote it.
std::string_view baseName(std::string_view path);

}  // namespace irnav
