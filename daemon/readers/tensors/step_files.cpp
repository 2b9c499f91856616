#include "readers/tensors/step_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "readers/kernel_names.h"
#include "readers/tensors/bulk.h"
#include "readers/tensors/npy.h"
#include "readers/tensors/statistics.h"
#include "support/error.h"
#include "support/folder_entries.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::tensors {
namespace {

// Takes a dot and a number off the end.
std::optional<int64_t> takeLastNumber(std::string_view& text) {
  const size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const std::string_view digits = text.substr(dot + 1);
  text = text.substr(0, dot);
  return countDigits(digits) == digits.size() ? parseInteger(digits) : std::nullopt;
}

bool isPlainLayout(std::string_view format) {
  return format == "DefaultFormat" || format == "ND" || format == "NCHW" || format == "NCDHW";
}

}  // namespace

std::optional<TensorName> TensorName::of(std::string_view fileName) {
  const size_t put = fileName.rfind("put.");
  if (put == std::string_view::npos || !isTensorFile(fileName)) return std::nullopt;
  TensorName name;
  std::string_view head = fileName.substr(0, put);
  if (head.ends_with(".in")) name.tensor.side = DumpedStep::Side::Input;
  if (!head.ends_with(".in") && !head.ends_with(".out")) return std::nullopt;
  head = head.substr(0, head.rfind('.'));
  name.tail = fileName.substr(head.size());
  const std::string_view rest = fileName.substr(put + 4);
  const auto slot = parseInteger(rest.substr(0, countDigits(rest)));
  const auto time = takeLastNumber(head);
  const size_t idsEnd = head.size() + 1;
  if (!slot || *slot > INT32_MAX || !time || !takeLastNumber(head) || !takeLastNumber(head))
    return std::nullopt;
  const size_t dot = head.find('.');
  if (dot == std::string_view::npos) return std::nullopt;
  name.op = head.substr(0, dot);
  name.kernel = head.substr(dot + 1);
  name.ids = fileName.substr(head.size(), idsEnd - head.size());
  name.tensor.slot = static_cast<uint32_t>(*slot);
  name.tensor.time = *time;
  return name;
}

StepFiles::StepFiles(int64_t number, const StepFolders& folders, const Task& task,
                     std::string_view onlyKernel)
    : folders_(folders), onlyKernel_(onlyKernel), step_{number} {
  for (const auto& [graph, folder] : folders) {
    try {
      listFolderOf(graph, task);
    } catch (const Error& error) {
      task.checkpoint();
      if (step_.tensors.size() > limits::kTensorsPerStep) throw;
      problems_.emplace_back(error.what());
    }
  }
  kernelIds_ = {};
}

void StepFiles::listFolderOf(int64_t graph, const Task& task) {
  const std::string& folder = folders_[graph];
  const size_t before = step_.tensors.size();
  std::vector<std::string> unknown;
  bool hasTable = false;
  bool hasRenamed = false;
  forEachEntry(folder, [&](std::string_view name) {
    task.checkpoint();
    hasTable = hasTable || name == kStatisticsFile;
    hasRenamed = hasRenamed || name == kRenamedFiles;
    if (name.starts_with('.') || !isTensorFile(name)) return true;
    if (!addFile(graph, name, name) && unknown.size() < limits::kTensorsPerStep) unknown.emplace_back(name);
    return true;
  });
  std::ranges::sort(unknown);
  if (hasRenamed) addRenamedFiles(graph, joinPath(folder, kRenamedFiles), unknown, task);
  if (hasTable && step_.tensors.size() == before) addRows(graph, joinPath(folder, kStatisticsFile), task);
  if (!unknown.empty()) {
    problems_.push_back(
        fmt::format("{} is not named as a dumped tensor is{}", joinPath(folder, unknown[0]),
                    unknown.size() > 1 ? fmt::format(", nor are {} more", unknown.size() - 1) : ""));
  }
}

bool StepFiles::addFile(int64_t graph, std::string_view name, std::string_view realName) {
  const auto parsed = TensorName::of(name);
  if (!parsed || !add(graph, parsed->op, parsed->kernel, parsed->tensor)) return parsed.has_value();
  Spelling& spelling = spellings_.emplace_back(Spelling{intern(parsed->ids), intern(parsed->tail)});
  const bool isPadded = (parsed->ids.data() + parsed->ids.size())[0] == '0';
  if (realName != name || isPadded) spelling.alias = intern(realName);
  if (!tails_.contains(spelling.tail)) {
    // The parts are nothing, the side, the slot, the format, perhaps the type, and npy.
    const std::vector<std::string_view> parts = split(parsed->tail, '.');
    const bool hasLayout = parts.size() > 4 && !isPlainLayout(parts[3]);
    tails_[spelling.tail] = {std::string(hasLayout ? parts[3] : ""), scalarNamed(parts[parts.size() - 2])};
  }
  return true;
}

void StepFiles::addRenamedFiles(int64_t graph, const std::string& table, std::vector<std::string>& unknown,
                                const Task& task) {
  std::vector<std::string> known;
  LineReader lines(Source::open(table), task);
  for (Line line; lines.next(line);) {
    const std::vector<std::string_view> names = split(trim(line.text), ',');
    if (names.size() == 2 && std::ranges::binary_search(unknown, names[0]) &&
        addFile(graph, names[1], names[0]))
      known.emplace_back(names[0]);
  }
  std::ranges::sort(known);
  std::erase_if(unknown, [&](const std::string& name) { return std::ranges::binary_search(known, name); });
}

void StepFiles::addRows(int64_t graph, const std::string& table, const Task& task) {
  const auto addRow = [&](StatisticsRow row) {
    if (!add(graph, row.op, flattenedName(row.kernel), row.tensor)) return;
    spellings_.push_back({.row = static_cast<uint32_t>(rows_.size())});
    rows_.emplace_back(row.line, std::move(row.range));
  };
  readStatistics(Source::open(table), task, addRow, [&](std::string problem) {
    if (problems_.size() < limits::kProblemsPerFile) problems_.push_back(std::move(problem));
  });
}

bool StepFiles::add(int64_t graph, std::string_view op, std::string_view kernel, DumpedStep::Tensor tensor) {
  if (!onlyKernel_.empty() && kernel != onlyKernel_) return false;
  const auto [known, isNew] =
      kernelIds_.try_emplace(mix(hashOf(op), hashOf(kernel), graph), step_.kernels.size());
  if (isNew) step_.kernels.push_back({graph, std::string(op), std::string(kernel), op == "Parameter"});
  tensor.kernel = known->second;
  step_.tensors.push_back(tensor);
  if (step_.tensors.size() > limits::kTensorsPerStep) {
    throw Error(fmt::format("{} holds more than the limit of {} tensors in one step", folders_[graph],
                            limits::kTensorsPerStep));
  }
  return true;
}

uint32_t StepFiles::intern(std::string_view part) {
  if (const auto known = partIds_.find(part); known != partIds_.end()) return known->second;
  const auto id = static_cast<uint32_t>(parts_.size());
  partIds_.emplace(parts_.emplace_back(part), id);
  return id;
}

Place StepFiles::placeOf(TensorId tensor) const {
  const Spelling& spelling = spellings_[tensor];
  const DumpedStep::Kernel& kernel = step_.kernels[step_.tensors[tensor].kernel];
  const std::string& folder = folders_.at(kernel.graph);
  if (spelling.row != kNoRow) return {joinPath(folder, kStatisticsFile), rows_[spelling.row].first};
  if (spelling.alias != kNoRow) return {joinPath(folder, parts_[spelling.alias])};
  return {fmt::format("{}/{}.{}{}{}{}", folder, kernel.op, kernel.name, parts_[spelling.ids],
                      step_.tensors[tensor].time, parts_[spelling.tail])};
}

const ValueRange* StepFiles::rowOf(TensorId tensor) const {
  return spellings_[tensor].row == kNoRow ? nullptr : &rows_[spellings_[tensor].row].second;
}

Scalar StepFiles::namedType(TensorId tensor) const {
  const ValueRange* row = rowOf(tensor);
  return row != nullptr ? row->type : tails_.at(spellings_[tensor].tail).type;
}

std::string_view StepFiles::layoutOf(TensorId tensor) const {
  return rowOf(tensor) != nullptr ? std::string_view() : tails_.at(spellings_[tensor].tail).layout;
}

uint64_t StepFiles::startOfLatestRun() const {
  std::unordered_map<uint32_t, uint64_t> latest;
  uint64_t earlierEnd = 0;
  for (const DumpedStep::Tensor& tensor : step_.tensors) {
    if (!step_.kernels[tensor.kernel].isParameter) continue;
    uint64_t& time = latest[tensor.kernel];
    earlierEnd = std::max(earlierEnd, std::min(time, tensor.time));
    time = std::max(time, tensor.time);
  }
  uint64_t start = UINT64_MAX;
  for (const DumpedStep::Tensor& tensor : step_.tensors) {
    if (tensor.time > earlierEnd && !step_.kernels[tensor.kernel].isParameter)
      start = std::min(start, tensor.time);
  }
  // No process starts within a second, so a shorter pause is one graph that ran again.
  constexpr uint64_t kSecond = 1000000;
  return earlierEnd > 0 && start != UINT64_MAX && start - earlierEnd > kSecond ? start : 0;
}

size_t StepFiles::dropBefore(uint64_t time) {
  const size_t count = spellings_.size();
  size_t kept = 0;
  for (size_t at = 0; at < count; ++at) {
    if (step_.tensors[at].time < time) continue;
    step_.tensors[kept] = step_.tensors[at];
    spellings_[kept++] = spellings_[at];
  }
  step_.tensors.resize(kept);
  spellings_.resize(kept);
  return count - kept;
}

}  // namespace irnav::tensors
