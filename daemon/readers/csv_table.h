// A table in a CSV file, read row by row and by column name. It may have been saved again by a spreadsheet:
// with another separator or encoding, decimal commas, title rows, empty rows or moved columns.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/line_reader.h"

namespace irnav {

class CsvTable {
 public:
  using Names = std::initializer_list<std::string_view>;  // the spellings of one column, the best first
  using Column = std::optional<size_t>;

  // The header is the first row that has all of these columns. Throws an Error that names a missing one.
  CsvTable(const Source& file, std::initializer_list<Names> required, const Task& task);

  // Names are compared without case, blanks, underscores and a unit: "Duration" finds "duration (us)".
  Column column(Names names) const;
  std::string unitOf(Column column) const;  // "us", or empty

  // Moves to the next row that is not empty and does not repeat the header. Throws an Error for a quote that
  // never closes.
  bool next();
  uint32_t line() const { return line_; }
  // Whether the row has a cell for each column of the header. The last row of a cut file has not.
  bool isWhole() const { return cells_.size() >= header_.size(); }

  // Without blanks around it or quotes inside it. Empty for a missing column or cell.
  std::string_view text(Column column) const;
  // Nothing for an empty cell, or one such as N/A. Reads nan and inf, and 5% as 0.05. Throws an Error that
  // names the line and the column for any other text, and for 1,234 where the comma can mean two things.
  std::optional<double> number(Column column) const;

 private:
  bool readRecord();
  void splitRecord();
  [[noreturn]] void reject(Column column, std::string_view why) const;

  std::string path_;
  LineReader lines_;
  char separator_ = ',';
  uint32_t line_ = 0;
  std::string record_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
};

}  // namespace irnav
