#include "readers/runs/profile_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <unordered_map>

#include "readers/csv_table.h"
#include "readers/runs/kernel_errors.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::runs {
namespace {

constexpr double kMillisecond = 1000;
constexpr double kLongestTime = 1e15;

// Counts the rows that cannot be used, and keeps the reason for the first.
class SkippedRows {
 public:
  template <typename Read>
  void attempt(const Read& read) {
    try {
      read();
    } catch (const Error& error) {
      if (count_++ == 0) reason_ = error.what();
    }
  }
  void report(KernelTimes& times) const {
    if (count_ > 0) times.warnings.push_back(fmt::format("{}; {} left out", reason_, counted(count_, "row")));
  }

 private:
  size_t count_ = 0;
  std::string reason_;
};

[[noreturn]] void rejectRow(const Source& file, uint32_t line, std::string_view why) {
  throw Error(fmt::format("{}:{}: {}", file.path(), line, why));
}

bool isDuration(double time) { return time >= 0 && time < kLongestTime; }

double microsecondsPerUnit(const Source& file, const std::string& unit, double usual) {
  static const std::map<std::string, double> kUnits = {{"ns", 1e-3},         {"us", 1}, {"µs", 1}, {"μs", 1},
                                                       {"ms", kMillisecond}, {"s", 1e6}};
  if (unit.empty()) return usual;
  if (!kUnits.contains(unit))
    throw Error(fmt::format("{}: '{}' is no unit of time", file.path(), shortened(unit, 20)));
  return kUnits.at(unit);
}

double timeInRow(const Source& file, const CsvTable& table, CsvTable::Column name, CsvTable::Column time) {
  if (!table.isWhole()) rejectRow(file, table.line(), "the row is cut short");
  if (table.text(name).empty()) rejectRow(file, table.line(), "the row names no kernel");
  const auto number = table.number(time);
  if (!number || !isDuration(*number)) rejectRow(file, table.line(), "the row has no valid time");
  return *number;
}

template <typename Number>
std::optional<Number> wholeNumber(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

using Calls = std::vector<std::pair<double, double>>;  // when each started, and how long it took

void addFirstAndLater(Calls calls, KernelTime& kernel) {
  if (calls.size() < 2) return;
  std::ranges::stable_sort(calls, {}, &Calls::value_type::first);
  std::ranges::sort(calls.begin() + 1, calls.end(), {}, &Calls::value_type::second);
  kernel.firstCall = kernel.firstCall.value_or(0) + calls[0].second;
  kernel.laterCall = kernel.laterCall.value_or(0) + calls[calls.size() / 2].second;
}

double sumOfCalls(const Calls& calls) {
  return std::accumulate(calls.begin(), calls.end(), 0.0,
                         [](double sum, const auto& call) { return sum + call.second; });
}

// NAME;HostCpuOps;START_NS,MILLISECONDS,0 START_NS,MILLISECONDS,0
std::pair<std::string_view, Calls> callsInRow(const Source& file, const Line& line) {
  const auto parts = split(trim(line.text), ';');
  if (parts.size() < 3 || parts[0].empty() || line.tooLong)
    rejectRow(file, line.number, "the row is not whole");
  Calls calls;
  for (const std::string_view call : split(trim(parts.back()), ' ')) {
    const auto numbers = split(call, ',');
    const auto start = numbers.size() < 3 ? std::nullopt : wholeNumber<double>(numbers[0]);
    const auto time = numbers.size() < 3 ? std::nullopt : wholeNumber<double>(numbers[1]);
    if (!start || !time || !(*start >= 0) || !isDuration(*time))
      rejectRow(file, line.number, "a call has no valid time");
    calls.emplace_back(*start, *time * kMillisecond);
  }
  return {parts[0], std::move(calls)};
}

}  // namespace

void readHostTimes(const Source& file, KernelTimes& times, const Task& task) {
  CsvTable table(file, {{"full_op_name"}, {"op_total_time"}}, task);
  const auto name = table.column({"full_op_name"});
  const auto time = table.column({"op_total_time"});
  const auto op = table.column({"op_type"});
  const auto calls = table.column({"op_occurrences"});
  const double scale = microsecondsPerUnit(file, table.unitOf(time), kMillisecond);
  SkippedRows skipped;
  while (table.next()) {
    skipped.attempt([&] {
      const double total = timeInRow(file, table, name, time) * scale;
      const double count = table.number(calls).value_or(0);
      times.kernels.push_back({std::string(table.text(name)),
                               std::string(table.text(op)),
                               {file.path(), table.line(), 1},
                               isDuration(count) ? static_cast<uint64_t>(count) : 0,
                               total});
    });
  }
  skipped.report(times);
}

void readHostCalls(const Source& file, KernelTimes& times, const Task& task) {
  std::unordered_map<std::string, size_t> known;
  for (size_t at = 0; at < times.kernels.size(); ++at) known.emplace(times.kernels[at].name, at);
  SkippedRows skipped;
  LineReader lines(file, task);
  for (Line line; lines.next(line);) {
    if (trim(line.text).empty()) continue;
    skipped.attempt([&] {
      auto [name, calls] = callsInRow(file, line);
      const auto [entry, isNew] = known.try_emplace(std::string(name), times.kernels.size());
      if (isNew) {
        times.kernels.push_back({entry->first,
                                 operatorOfKernel(name),
                                 {file.path(), line.number, 1},
                                 calls.size(),
                                 sumOfCalls(calls)});
      }
      KernelTime& kernel = times.kernels[entry->second];
      if (kernel.calls == calls.size() && !kernel.firstCall) addFirstAndLater(std::move(calls), kernel);
    });
  }
  skipped.report(times);
}

void readDeviceTasks(const Source& file, KernelTimes& times, const Task& task) {
  CsvTable table(file, {{"Name", "Op Name"}, {"Duration", "Task Duration"}}, task);
  const auto name = table.column({"Name", "Op Name"});
  const auto time = table.column({"Duration", "Task Duration"});
  const auto op = table.column({"Type", "OP Type"});
  const auto start = table.column({"Start Time", "Task Start Time"});
  const double scale = microsecondsPerUnit(file, table.unitOf(time), 1);
  // One kernel may launch several tasks, whose names follow its own.
  std::map<size_t, std::map<std::string, Calls>> tasks;
  std::unordered_map<std::string, size_t> known;
  for (size_t at = 0; at < times.kernels.size(); ++at) known.emplace(times.kernels[at].name, at);
  SkippedRows skipped;
  while (table.next()) {
    skipped.attempt([&] {
      const double duration = timeInRow(file, table, name, time) * scale;
      const double started = table.number(start).value_or(0);
      const std::string_view inside = kernelNameIn(table.text(name));
      const auto [entry, isNew] =
          known.try_emplace(std::string(inside.empty() ? table.text(name) : inside), times.kernels.size());
      if (isNew)
        times.kernels.push_back({entry->first, std::string(table.text(op)), {file.path(), table.line(), 1}});
      tasks[entry->second][std::string(table.text(name))].emplace_back(started >= 0 ? started : 0, duration);
    });
  }
  for (auto& [index, byName] : tasks) {
    KernelTime& kernel = times.kernels[index];
    const uint64_t before = kernel.calls;
    for (auto& [taskName, calls] : byName) {
      kernel.total += sumOfCalls(calls);
      kernel.calls = std::max<uint64_t>(kernel.calls, before + calls.size());
      if (before == 0) addFirstAndLater(std::move(calls), kernel);
    }
  }
  skipped.report(times);
}

}  // namespace irnav::runs
