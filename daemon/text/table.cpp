#include "text/table.h"

#include <algorithm>
#include <utility>

namespace irnav {

void Table::row(const Place& target, std::vector<Phrase> cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  rows_.push_back({target, std::move(cells)});
}

void Table::remark(size_t column, Phrase text, const Place& target) {
  std::vector<Phrase> cells(column);
  cells.push_back(std::move(text));
  row(target, std::move(cells));
}

void Table::writeTo(Page& page, size_t indent, Phrase label) const {
  constexpr size_t kGap = 2;
  constexpr size_t kWidestColumn = 72;
  std::vector<size_t> widths;
  for (const Row& each : rows_) {
    widths.resize(std::max(widths.size(), each.cells.size()));
    for (size_t at = 0; at < each.cells.size(); ++at) {
      const Phrase& cell = each.cells[at];
      const bool last = at + 1 == each.cells.size() && !cell.isRightAligned();
      const bool sticksOut = cell.width() > (at < widest_.size() ? widest_[at] : kWidestColumn);
      widths[at] = std::max(widths[at], last || sticksOut ? 1 : cell.width());
    }
  }
  for (const Row& each : rows_) {
    Phrase& line = page.line(each.target).add(std::exchange(label, {}));
    size_t start = indent;
    size_t earliest = line.empty() ? 0 : line.width() + 1;
    for (size_t at = 0; at < each.cells.size(); ++at) {
      if (const Phrase& cell = each.cells[at]; !cell.empty()) {
        const size_t slack = cell.isRightAligned() ? widths[at] - std::min(widths[at], cell.width()) : 0;
        line.add(std::string(std::max(start + slack, earliest) - line.width(), ' ')).add(cell);
        earliest = line.width() + kGap;
      }
      if (widths[at] > 0) start += widths[at] + kGap;
    }
  }
}

std::vector<std::string> treeRails(const std::vector<size_t>& depths) {
  constexpr size_t kDeepestDrawn = 24;
  std::vector<std::string> rails(depths.size());
  std::vector<bool> continues;  // For each depth, it says whether a sibling follows.
  for (size_t at = depths.size(); at-- > 0;) {
    const size_t depth = std::max<size_t>(depths[at], 1);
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

}  // namespace irnav
