// Times, sizes and their shares, as every answer about a run's costs writes them.
#pragma once

#include "queries/symptoms/shares.h"
#include "text/table.h"

namespace irnav {

std::string humanTime(double microseconds);
std::string percentOf(double part, double whole);
std::string_view nameOf(Phase phase);

// These are aligned right, for a column.
Phrase spellTime(double microseconds);
Phrase spellBytes(double bytes);
Phrase spellPercent(double part, double whole);

Phrase spellKernel(const RanKernel& kernel);  // %15 = MatMul; without a node, the end of its name
Phrase spellCell(const std::optional<std::string>& cell);
Phrase spellPhase(Phase phase);  // It is empty for the forward pass.

struct ShareTable {
  Phrase (*spell)(double);
  double whole = 0;
  size_t mostRows = SIZE_MAX;
  bool splitsPasses = false;

  // Lines lead to the user's code, and Cells to their largest kernel. Of a tree, the largest rows are kept.
  void write(std::string_view title, std::span<const CostShare> shares, Page& page) const;
};

}  // namespace irnav
