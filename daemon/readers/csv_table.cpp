#include "readers/csv_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <charconv>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr uint32_t kMostTitleRows = 50;

std::string columnKey(std::string_view name) {
  std::string key = lowerCase(name.substr(0, name.find('(')));
  std::erase_if(key, [](char c) { return isBlank(c) || c == '_' || c == '-'; });
  return key;
}

// Whether each `mark` in the number is followed by exactly three digits, as a thousands separator is.
bool groupsThousands(std::string_view number, char mark) {
  consume(number, "-");
  const size_t lead = countDigits(number);
  if (lead == 0 || lead > 3 || number[0] == '0') return false;
  for (number.remove_prefix(lead); number.starts_with(mark); number.remove_prefix(4)) {
    if (countDigits(number.substr(1)) != 3) return false;
  }
  return number.find(mark) == std::string_view::npos;
}

}  // namespace

CsvTable::CsvTable(const Source& file, std::initializer_list<Names> required, const Task& task)
    : path_(file.path()), lines_(file, task) {
  const auto isPresent = [&](Names names) { return column(names).has_value(); };
  std::string_view missing = *required.begin()->begin();
  ptrdiff_t mostPresent = 0;
  for (Line line; lines_.next(line) && line.number <= kMostTitleRows;) {
    record_ = line.text;
    for (const char separator : {',', ';', '\t', '|'}) {
      separator_ = separator;
      splitRecord();
      header_ = cells_;
      while (!header_.empty() && header_.back().empty()) header_.pop_back();
      const ptrdiff_t present = std::ranges::count_if(required, isPresent);
      if (present == std::ssize(required)) return;
      if (present <= mostPresent) continue;
      mostPresent = present;
      missing = *std::ranges::find_if_not(required, isPresent)->begin();
    }
  }
  if (file.size() == 0) throw Error(path_ + " is empty");
  if (file.read(0, 2) == "PK") throw Error(path_ + " is a workbook, not CSV text: save it as CSV");
  throw Error(fmt::format("{} has no header row with the column \"{}\"", path_, missing));
}

CsvTable::Column CsvTable::column(Names names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(header_, columnKey(name), columnKey);
    if (found != header_.end()) return found - header_.begin();
  }
  return std::nullopt;
}

std::string CsvTable::unitOf(Column column) const {
  const std::string_view name = column ? std::string_view(header_[*column]) : "";
  const size_t open = name.find('(');
  if (open == std::string_view::npos) return {};
  return lowerCase(trim(name.substr(open + 1, name.find(')', open) - open - 1)));
}

bool CsvTable::readRecord() {
  Line line;
  if (!lines_.next(line)) return false;
  line_ = line.number;
  record_ = line.text;
  for (auto quotes = std::ranges::count(line.text, '"'); quotes % 2 != 0 || line.tooLong;) {
    if (line.tooLong || record_.size() > limits::kLineBytes) {
      throw Error(fmt::format("{}:{}: the row is over the limit of {} MiB, or has a quote that never closes",
                              path_, line_, limits::kLineBytes / limits::kMiB));
    }
    if (!lines_.next(line)) throw Error(fmt::format("{}:{}: a quote never closes", path_, line_));
    record_.append("\n").append(line.text);
    quotes += std::ranges::count(line.text, '"');
  }
  return true;
}

void CsvTable::splitRecord() {
  using Fields = boost::escaped_list_separator<char>;
  cells_.clear();
  for (const std::string& cell : boost::tokenizer<Fields>(record_, Fields("", {separator_}, "\"")))
    cells_.emplace_back(trim(cell));
}

bool CsvTable::next() {
  while (readRecord()) {
    splitRecord();
    const bool isHeader = isWhole() && std::equal(header_.begin(), header_.end(), cells_.begin());
    if (!isHeader && !std::ranges::all_of(cells_, &std::string::empty)) return true;
  }
  return false;
}

std::string_view CsvTable::text(Column column) const {
  return column && *column < cells_.size() ? std::string_view(cells_[*column]) : "";
}

void CsvTable::reject(Column column, std::string_view why) const {
  throw Error(fmt::format(R"({}:{}: "{}" in the column "{}" {})", path_, line_,
                          printable(shortened(text(column), 40)), printable(header_[column.value_or(0)]),
                          why));
}

std::optional<double> CsvTable::number(Column column) const {
  std::string cell = lowerCase(text(column));
  if (cell.empty() || cell == "n/a" || cell == "na" || cell == "null" || cell == "none" || cell == "-")
    return std::nullopt;
  const bool isPercentage = cell.ends_with('%');
  std::erase_if(cell, [](char c) { return c == '%' || c == '\'' || c == ' '; });
  if (const size_t comma = cell.rfind(','); comma != std::string::npos) {
    const size_t point = cell.rfind('.');
    const bool hasPoint = point != std::string::npos;
    const bool grouped = groupsThousands(cell, ',');
    if (grouped && (hasPoint || cell.find(',') != comma)) {
      std::erase(cell, ',');
    } else if (grouped && separator_ != ';') {
      reject(column, "has a decimal comma or a thousands separator: save the file without either");
    } else {
      if (hasPoint && groupsThousands(cell, '.')) std::erase(cell, '.');
      std::ranges::replace(cell, ',', '.');
    }
  } else if (cell.find('.') != cell.rfind('.') && groupsThousands(cell, '.')) {
    std::erase(cell, '.');
  }
  double value = 0;
  const char* const last = cell.data() + cell.size();
  const auto [end, error] = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), last, value);
  if (error != std::errc() || end != last) reject(column, "is not a number");
  return isPercentage ? value / 100 : value;
}

}  // namespace irnav
