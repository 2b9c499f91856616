#include "readers/tensors/tensor_dump.h"

#include <algorithm>

#include "readers/kernel_names.h"
#include "readers/mindspore/file_names.h"
#include "readers/tensors/bulk.h"
#include "support/error.h"
#include "support/folder_entries.h"
#include "support/json.h"
#include "support/limits.h"
#include "support/source.h"
#include "support/text.h"

namespace irnav::tensors {
namespace {

// From a run's folder: results/tensors/rank_0/NET.
constexpr size_t kSearchDepth = 5;
constexpr size_t kMostNamesSearched = 5000;
constexpr size_t kMostNeighbours = 200;

// None for a file, or for a folder that cannot be read.
std::vector<std::string> namesIfFolder(const std::string& folder, size_t limit = kMostNamesSearched) {
  try {
    std::vector<std::string> names = listFolder(folder, limit);
    std::ranges::sort(names, naturallyBefore);
    return names;
  } catch (const Error&) {
    return {};
  }
}

bool isIrFile(std::string_view name) { return name.ends_with(".ir"); }

class DumpSearch {
 public:
  explicit DumpSearch(const Task& task) : task_(task) {}

  std::vector<TensorDump> dumps;

  void under(const std::string& folder, size_t depth) {
    task_.checkpoint();
    const std::vector<std::string> names = namesIfFolder(folder);
    if (std::ranges::any_of(names,
                            [&](const std::string& name) { return holdsSteps(joinPath(folder, name)); }))
      return add(folder);
    for (const std::string& name : names) {
      if (depth == 0 || name.starts_with('.') || isIrFile(name) || isTensorFile(name)) continue;
      if (++searched_ < limits::kFolderEntries) under(joinPath(folder, name), depth - 1);
    }
  }

  // `path` may be the folder of a graph or a step, or a file in that.
  void around(const std::string& path) {
    std::string_view step = isFolder(path) ? path : parentPath(path);
    if (holdsSteps(path)) return add(std::string(parentPath(path)), parseInteger(fileName(path)));
    const std::string graph(parentPath(step));
    if (parseInteger(fileName(step)) && holdsSteps(graph))
      add(std::string(parentPath(graph)), parseInteger(fileName(graph)), parseInteger(fileName(step)));
  }

  // Only folders that are a dump's top count, since any other neighbour may be another run.
  void beside(const std::string& folder) {
    std::vector<std::string> tops = {folder};
    for (const std::string& name : namesIfFolder(folder)) {
      if (!isIrFile(name) && !isTensorFile(name) && tops.size() < kMostNeighbours)
        tops.push_back(joinPath(folder, name));
    }
    for (const std::string& top : tops) {
      for (const std::string& name : namesIfFolder(top)) {
        if (mindspore::isRankFolder(name)) under(joinPath(top, name), 1);
      }
    }
  }

  void namedBySettingsIn(const std::string& folder) {
    constexpr size_t kMostBytes = 65536;
    for (const std::string& name : namesIfFolder(folder)) {
      if (!name.ends_with(".json") || !dumps.empty()) continue;
      try {
        const Value settings = parseJson(Source::open(joinPath(folder, name)).read(0, kMostBytes));
        const std::string& top = settings["common_dump_settings"]["path"].string();
        if (top.starts_with('/')) under(absolutePath(top), 2);
      } catch (const Error&) {
        task_.checkpoint();  // It is some other JSON file.
      }
    }
  }

 private:
  void add(const std::string& net, std::optional<int64_t> onlyGraph = {},
           std::optional<int64_t> onlyStep = {}) {
    const std::string process(parentPath(net));
    TensorDump dump{process, net};
    if (const std::string_view name = fileName(process); mindspore::isRankFolder(name)) {
      dump.top = parentPath(process);
      dump.rank = parseInteger(name.substr(name.rfind('_') + 1));
    }
    for (const std::string& name : namesIfFolder(net, limits::kFolderEntries)) {
      const auto graph = parseInteger(name);
      if (!graph || onlyGraph.value_or(*graph) != *graph) continue;
      const std::string folder = joinPath(net, name);
      for (const std::string& stepName : namesIfFolder(folder, SIZE_MAX)) {
        const auto step = parseInteger(stepName);
        if (step && onlyStep.value_or(*step) == *step) dump.steps[*step][*graph] = joinPath(folder, stepName);
      }
    }
    const std::string copies = joinPath(process, "graphs");
    for (const std::string& name : namesIfFolder(copies, limits::kFolderEntries)) {
      if (const auto graph = kernelGraphOfCopy(name)) dump.graphCopies[*graph] = joinPath(copies, name);
    }
    if (!dump.steps.empty() && std::ranges::find(dumps, net, &TensorDump::folder) == dumps.end())
      dumps.push_back(std::move(dump));
  }

  const Task& task_;
  size_t searched_ = 0;
};

// The folder that a run's IR goes to, if `path` is that or lies in it.
std::optional<std::string> irFolderOf(const std::string& path) {
  std::string folder = isFolder(path) ? path : std::string(mindspore::processFolder(path));
  const auto holdsIr = [](const std::string& place) {
    return std::ranges::any_of(namesIfFolder(place), isIrFile);
  };
  if (!holdsIr(folder) && !holdsIr(joinPath(folder, "rank_0"))) return std::nullopt;
  if (fileName(folder) == "graphs" && mindspore::isRankFolder(fileName(parentPath(folder))))
    folder = parentPath(folder);
  return mindspore::isRankFolder(fileName(folder)) ? std::string(parentPath(folder)) : folder;
}

}  // namespace

std::vector<TensorDump> findTensorDumps(const std::string& path, const Task& task) {
  DumpSearch search(task);
  search.around(path);
  if (search.dumps.empty()) search.under(path, kSearchDepth);
  if (!search.dumps.empty()) return std::move(search.dumps);
  std::string run = isFolder(path) ? path : std::string(parentPath(path));
  const auto irFolder = irFolderOf(path);
  if (irFolder || run != path) search.beside(irFolder.value_or(run));
  if (search.dumps.empty()) search.namedBySettingsIn(run);
  if (irFolder && search.dumps.empty()) search.beside(run = parentPath(*irFolder));
  if (irFolder && search.dumps.empty()) search.namedBySettingsIn(run);
  return std::move(search.dumps);
}

std::string_view howToDumpTensors() {
  return "To make MindSpore write them, run with MINDSPORE_DUMP_CONFIG=$PWD/data_dump.json, where that file "
         "holds "
         R"({"common_dump_settings": {"op_debug_mode": 0, "dump_mode": 0, "path": "/ABSOLUTE/RUN/tensors", )"
         R"("net_name": "Net", "iteration": "all", "saved_data": "tensor", "input_output": 0, "kernels": [], )"
         R"("support_device": [0, 1, 2, 3, 4, 5, 6, 7]}, "e2e_dump_settings": {"enable": true, "trans_flag": true}})";
}

}  // namespace irnav::tensors
