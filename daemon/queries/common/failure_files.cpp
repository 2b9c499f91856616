#include "queries/common/failure_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/failure.h"
#include "queries/common/damage.h"
#include "queries/common/earlier_runs.h"
#include "queries/common/run_files.h"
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
    if (const std::string damage = describeDamage(file, *log, request.task); !damage.empty())
      request.warnOnce("the answer may be incomplete: " + damage);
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

int64_t modifiedAt(const std::string& path) { return stampOf(path).value_or(FileStamp()).modifiedNs; }

// A run that goes well may log errors too, but raises none.
FailureFiles failureInLogs(Request& request, const std::string& folder, int64_t afterNs) {
  for (const RunFile& file : runFilesNear(request, folder).newestLogs()) {
    if (file.stamp.modifiedNs <= afterNs) break;
    try {
      auto log = errorLogAt(request, file.path);
      if (log && !(log->callers.empty() && log->failure.compilerStack.empty()))
        return {dumpOfLog(request, file.path, *log), std::move(log), file.path};
    } catch (const Error& error) {
      request.task.checkpoint();
      request.warnings.emplace_back(error.what());
    }
  }
  return {};
}

FailureFiles failureInFolder(Request& request, const std::string& folder) {
  const std::vector<std::string> paths = failureFilesNear(folder);
  auto stage = firstFailure(request, paths.empty() ? failureFilesBelow(folder) : paths);
  FailureFiles later =
      failureInLogs(request, folder, stage ? modifiedAt(stage->path()) + kSurelyLaterNs : INT64_MIN);
  return later.log && !(stage && later.stage) ? std::move(later) : FailureFiles{std::move(stage)};
}

// Where no graphs are saved, a script that was changed and then logged no error shows the later run.
bool ranAgainAfterEdit(Request& request, const RunFiles& files, const OpenStage& stage) {
  const std::vector<RunFile> logs = files.newestLogs();
  if (logs.empty()) return false;
  const auto isEdited = [&](const Frame& frame) {
    const int64_t edited = frame.user ? modifiedAt(joinPath(files.folder, baseName(frame.path))) : 0;
    return edited - kSurelyLaterNs > modifiedAt(stage.path()) &&
           logs[0].stamp.modifiedNs - kSurelyLaterNs > edited;
  };
  const Failure failure = stage.dump().failure().value_or(Failure());
  return std::ranges::any_of(failure.traceback, isEdited) && !errorLogAt(request, logs[0].path);
}

bool isOfEarlierRun(Request& request, const FailureFiles& failure) {
  constexpr size_t kMostDumps = 4;
  const std::string path = failure.stage ? failure.stage->path() : failure.logPath;
  // A dump that was moved out of its place says nothing about what lies around it.
  const std::string run(failure.stage ? runs::runFolderOfFailure(path) : parentPath(path));
  if (run.empty()) return false;
  const RunFiles files = runFilesNear(request, run);
  size_t tried = 0;
  bool isEarlier = false;
  for (const std::string& dump : files.dumps) {
    const bool isOfFailure = !runs::runFolderOfFailure(joinPath(dump, fileName(path))).empty();
    const bool isOwn = parentPath(dump) == run || dump == run || parentPath(parentPath(dump)) == run;
    const auto folder = isOfFailure || !isOwn || ++tried > kMostDumps ? nullptr : dumpsAt(request, dump);
    if (!folder) continue;
    // Of several dump folders, one that is no later may be this failure's own.
    if (!startedAfter(*folder, modifiedAt(path)) && !failure.stage) return false;
    isEarlier = isEarlier || startedAfter(*folder, modifiedAt(path));
  }
  return isEarlier || (failure.stage && ranAgainAfterEdit(request, files, *failure.stage));
}

FailureFiles failureFilesAt(Request& request, const Place& at) {
  if (isFolder(at.path)) return failureInFolder(request, at.path);
  const bool isDump = request.workspace.isDump(at.path, request.task);
  if (isDump && hasFailed(request.open(at))) return {request.open(at)};
  // A log counts as a dump when the compiler has printed a few statements into it.
  if (auto log = errorLogAt(request, at.path))
    return {dumpOfLog(request, at.path, *log), std::move(log), at.path};
  const std::string folder(parentPath(at.path));
  if (!isDump && runs::kindOfFile(fileName(at.path)) == runs::FileKind::Log) {
    if (auto stage = firstFailure(request, failureFilesNear(folder))) {
      request.warnings.push_back(at.path + " holds no error, so this is the dump of a failure beside it");
      return {std::move(stage)};
    }
  }
  const std::vector<std::string> paths = failureFilesNear(folder, &request.open(at).reader());
  if (auto stage = firstFailure(request, paths)) return {std::move(stage)};
  return runs::kindOfFile(fileName(at.path)) == runs::FileKind::Stage
             ? failureInLogs(request, folder, INT64_MIN)
             : FailureFiles();
}

}  // namespace

FailureFiles failureAt(Request& request, const Place& at) {
  FailureFiles failure = failureFilesAt(request, at);
  failure.stale = (failure.stage || failure.log) && isOfEarlierRun(request, failure);
  return failure;
}

}  // namespace irnav
