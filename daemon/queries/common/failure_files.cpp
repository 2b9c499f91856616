#include "queries/common/failure_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/failure.h"
#include "queries/common/damage.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"
#include "workspace/recognition.h"

namespace irnav {
namespace {

bool hasFailed(const OpenStage& stage) { return stage.dump().failure().has_value(); }

std::vector<std::string> failureFilesNear(const std::string& folder, const Reader* onlyOf = nullptr) {
  std::vector<std::string> paths;
  for (const Reader* reader : allReaders()) {
    if (onlyOf != nullptr && reader != onlyOf) continue;
    for (std::string& path : reader->failureFilesNear(folder)) {
      const auto stamp = stampOf(path);
      if (stamp && stamp->isFile() && std::ranges::count(paths, path) == 0) paths.push_back(std::move(path));
    }
  }
  return paths;
}

// A folder of runs has its failures one level further down.
std::vector<std::string> failureFilesBelow(const std::string& folder) {
  constexpr size_t kMostRuns = 200;
  std::vector<std::string> names = listFolder(folder, kMostRuns);
  std::ranges::sort(names, naturallyBefore);
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    const std::string run = joinPath(folder, name);
    if (name.starts_with('.') || !isFolder(run)) continue;
    for (std::string& path : failureFilesNear(run)) paths.push_back(std::move(path));
  }
  return paths;
}

std::optional<OpenStage> firstFailure(Request& request, const std::vector<std::string>& paths) {
  for (size_t at = 0; at < paths.size(); ++at) {
    try {
      OpenStage stage = request.open(Place{paths[at]});
      if (!hasFailed(stage)) continue;
      if (const size_t others = paths.size() - at - 1; others > 0) {
        request.warnings.push_back(
            fmt::format("{} nearby, such as {}", counted(others, "more failure dump"), paths[at + 1]));
      }
      return stage;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      request.warnings.emplace_back(error.what());
    }
  }
  return std::nullopt;
}

std::optional<ErrorLog> errorLogAt(Request& request, const std::string& path) {
  const Source file = openLog(path);
  for (const Reader* reader : allReaders()) {
    auto log = reader->readErrorLog(file, request.task);
    if (!log) continue;
    log->line = file.fileLine(log->line);
    if (const std::string wrapping = describeWrapping(file, false); !wrapping.empty())
      request.warnOnce("the answer may be incomplete: the log's " + wrapping);
    return log;
  }
  return std::nullopt;
}

// The next failure replaces the dump of this one, so the file that a log names may be of another by now.
std::optional<OpenStage> dumpOfLog(Request& request, const std::string& logPath, const ErrorLog& log) {
  if (log.failureFile.empty()) return std::nullopt;
  const std::string folder(parentPath(logPath));
  std::vector<std::string> paths = failureFilesNear(folder);
  paths.insert(paths.begin(), {absolutePath(log.failureFile), joinPath(folder, baseName(log.failureFile))});
  for (const std::string& path : paths) {
    if (!stampOf(path)) continue;
    const auto stage = firstFailure(request, {path});
    if (stage && isSameFailure(stage->program(), log.failure)) return stage;
    if (stage) request.warnOnce(path + " is of another failure than this log");
  }
  return std::nullopt;
}

}  // namespace

FailureFiles failureAt(Request& request, const Place& at) {
  if (isFolder(at.path)) {
    const std::vector<std::string> paths = failureFilesNear(at.path);
    return {firstFailure(request, paths.empty() ? failureFilesBelow(at.path) : paths)};
  }
  const bool isDump = request.workspace.isDump(at.path, request.task);
  if (isDump && hasFailed(request.open(at))) return {request.open(at)};
  // A log counts as a dump when the compiler has printed a few statements into it.
  if (auto log = errorLogAt(request, at.path)) return {dumpOfLog(request, at.path, *log), std::move(log)};
  return {
      firstFailure(request, failureFilesNear(std::string(parentPath(at.path)), &request.open(at).reader()))};
}

}  // namespace irnav
