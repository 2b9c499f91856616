// Rows of phrases that line up in columns.
#pragma once

#include <string>
#include <vector>

#include "text/page.h"

namespace irnav {

class Table {
 public:
  // A cell that is wider than its column's entry in `widest` sticks out, instead of pushing every other row
  // to the right. Columns without an entry allow 72.
  explicit Table(std::vector<size_t> widest = {}) : widest_(std::move(widest)) {}

  void row(const Place& target, std::vector<Phrase> cells);
  // Adds a line that starts in that column and does not widen it.
  void remark(size_t column, Phrase text, const Place& target = {});
  // A column in which no row has text takes no room. `label` stands in the indentation of the first row.
  void writeTo(Page& page, size_t indent = 0, Phrase label = {}) const;

 private:
  struct Row {
    Place target;
    std::vector<Phrase> cells;
  };
  std::vector<size_t> widest_;
  std::vector<Row> rows_;
};

// What to draw before each item of a tree that is listed depth first. Depths count from 1.
std::vector<std::string> treeRails(const std::vector<size_t>& depths);

}  // namespace irnav
