#include "readers/tensors/statistics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "readers/csv_table.h"
#include "readers/tensors/npy.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::tensors {
namespace {

class StatisticsTable {
 public:
  StatisticsTable(const Source& file, const Task& task)
      : path_(file.path()), table_(file, {{"Op Name"}, {"IO", "Input/Output"}, {"Slot", "Index"}}, task) {}

  bool next() { return table_.next(); }

  StatisticsRow row() const {
    const std::string side = lowerCase(table_.text(side_));
    if (!table_.isWhole() || (side != "input" && side != "output") || table_.text(kernel_).empty())
      throw Error(
          fmt::format("{}:{}: the row is cut, or is of no kernel's input or output", path_, table_.line()));
    const DumpedStep::Tensor tensor = {
        .slot = static_cast<uint32_t>(whole(slot_)),
        .time = whole(time_),
        .side = side == "input" ? DumpedStep::Side::Input : DumpedStep::Side::Output};
    return {table_.text(op_), table_.text(kernel_), tensor, table_.line(), range()};
  }

 private:
  uint64_t whole(CsvTable::Column column) const {
    const double number = table_.number(column).value_or(0);
    return number > 0 && number < 1e19 ? static_cast<uint64_t>(number) : 0;
  }

  // The figures of a Bool tensor are words.
  std::optional<double> figure(CsvTable::Column column) const {
    const std::string word = lowerCase(table_.text(column));
    if (word == "true" || word == "false") return word == "true" ? 1 : 0;
    return table_.number(column);
  }

  ValueRange range() const {
    std::string sizes(table_.text(shape_));
    std::ranges::replace(sizes, 'x', ',');
    ValueRange range = {scalarNamed(table_.text(type_)),
                        parseShape(sizes),
                        figure(minimum_),
                        figure(maximum_),
                        figure(mean_),
                        figure(norm_),
                        whole(nans_),
                        whole(above_),
                        whole(below_),
                        nans_ && above_ && below_,
                        std::string(table_.text(digest_))};
    const auto note = [&](uint64_t& count, bool isSeen) {
      if (isSeen && count == 0) range.counted = false;
      if (isSeen) count = std::max<uint64_t>(count, 1);
    };
    // The mean of both infinities is NaN, and a norm can overflow, so those prove less than the ends do.
    for (const auto& end : {range.minimum, range.maximum}) {
      note(range.nans, std::isnan(end.value_or(0)));
      note(end > 0 ? range.above : range.below, std::isinf(end.value_or(0)));
    }
    note(range.nans, !nans_ && std::isnan(range.norm.value_or(0)));
    note(range.nans, !nans_ && !range.specials().any() && std::isnan(range.mean.value_or(0)));
    for (auto* value : {&range.minimum, &range.maximum, &range.mean, &range.norm}) {
      if (!std::isfinite(value->value_or(0))) value->reset();
    }
    return range;
  }

  using Column = CsvTable::Column;
  std::string path_;
  CsvTable table_;
  Column op_ = table_.column({"Op Type"});
  Column kernel_ = table_.column({"Op Name"});
  Column time_ = table_.column({"Timestamp"});
  Column side_ = table_.column({"IO", "Input/Output"});
  Column slot_ = table_.column({"Slot", "Index"});
  Column type_ = table_.column({"Data Type"});
  Column shape_ = table_.column({"Shape"});
  Column minimum_ = table_.column({"Min Value"});
  Column maximum_ = table_.column({"Max Value"});
  Column mean_ = table_.column({"Avg Value"});
  Column norm_ = table_.column({"L2Norm Value"});
  Column nans_ = table_.column({"NaN Count"});
  Column above_ = table_.column({"Positive Inf Count"});
  Column below_ = table_.column({"Negative Inf Count"});
  Column digest_ = table_.column({"MD5", "SHA1"});
};

}  // namespace

void readStatistics(const Source& file, const Task& task, const std::function<void(StatisticsRow)>& visit,
                    const std::function<void(std::string)>& reject) {
  StatisticsTable table(file, task);
  while (table.next()) {
    std::optional<StatisticsRow> row;
    try {
      row = table.row();
    } catch (const Error& error) {
      reject(error.what());
    }
    if (row) visit(std::move(*row));
  }
}

}  // namespace irnav::tensors
