#include "queries/symptoms/overview.h"

#include <set>

#include "analysis/symptoms/lifetimes.h"
#include "queries/common/earlier_runs.h"
#include "queries/common/failure_files.h"
#include "queries/common/nodes.h"
#include "queries/common/ranks.h"
#include "queries/symptoms/compilations.h"
#include "queries/symptoms/graph_plans.h"
#include "queries/symptoms/run_profile.h"
#include "readers/kernel_names.h"
#include "readers/runs/kernel_errors.h"
#include "support/error.h"
#include "support/text.h"
#include "workspace/recognition.h"

namespace irnav {
namespace {

// One damaged file must not hide the rest of the folder.
template <typename Work>
void orWarn(Request& request, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    request.task.checkpoint();
    request.warnOnce(error.what());
  }
}

DumpSummary summaryOfDumps(const Folder& folder) {
  DumpSummary summary = {{folder.root}};
  std::set<std::string_view> files;
  for (const Stage& stage : folder.stages) {
    summary.stages += stage.viewOf == kNone ? 1 : 0;
    const auto stamp = files.insert(stage.path).second ? stampOf(stage.path) : std::nullopt;
    summary.bytes += stamp ? stamp->size : 0;
  }
  for (const RankDump& dump : rankDumpsOf(folder)) {
    if (dump.compilations[0]->stages.size() < 2) continue;
    if (summary.runs.empty() || summary.runs.back() != dump.job) summary.runs.push_back(dump.job);
    summary.ranks += dump.job == summary.runs[0] ? 1 : 0;
  }
  if (summary.runs.size() == 1 && files.size() > 1) summary.path = summary.runs[0];
  if (files.size() == 1) summary.path = *files.begin();
  if (summary.runs.size() == 1) summary.runs.clear();
  const std::vector<const Track*> compilations = compilationsIn(folder);
  summary.compilations = compilations.size();
  summary.leftovers = leftoverStages(folder);
  if (compilations.empty()) return summary;
  summary.last = stageInfo(folder.stages[compilations.back()->stages.back()]);
  summary.kernelGraphs = std::ranges::count_if(folder.tracks, [&](const Track& track) {
    return track.rank == compilations[0]->rank && kernelGraphOfTrack(track);
  });
  return summary;
}

// Training and evaluation compile one function twice, so only a third time is worth a word.
std::vector<RepeatedCompilation> repeatedCompilations(Request& request, const Folder& folder) {
  constexpr size_t kUsualTimes = 2;
  const std::vector<const Track*> tracks = compilationsIn(folder);
  if (tracks.size() <= kUsualTimes) return {};
  std::map<std::string, RepeatedCompilation> byFunction;
  for (const Track* track : tracks) {
    const OpenStage first = request.open(folder.stages[track->stages[0]]);
    const std::string function = declarationOf(first.program()).function;
    RepeatedCompilation& entry = byFunction[function];
    entry = {{first.path(), first.firstLine()}, function, entry.times + 1};
  }
  std::vector<RepeatedCompilation> repeated;
  for (const auto& [function, entry] : byFunction) {
    if (entry.times > kUsualTimes && !function.empty()) repeated.push_back(entry);
  }
  std::ranges::stable_sort(repeated, std::greater(), &RepeatedCompilation::times);
  return repeated;
}

std::optional<FailureSummary> summaryOfFailure(Request& request, const Place& at) {
  const FailureFiles files = failureAt(request, at);
  if (!files.stage && !files.log) return std::nullopt;
  const std::string message =
      files.log ? files.log->failure.message : files.stage->dump().failure().value_or(Failure()).message;
  return FailureSummary{files.log ? Place{files.logPath, files.log->line} : Place{files.stage->path(), 1},
                        shortened(message.substr(0, message.find('\n')), 400), files.stale};
}

// A pass that only holds others fails with them, and has no message of its own.
std::optional<FailureSummary> summaryOfFailedPass(const Folder& folder) {
  std::optional<FailureSummary> summary;
  for (const Stage& stage : folder.stages) {
    if (!stage.mishap || (summary && (!summary->message.empty() || stage.mishap->message.empty()))) continue;
    summary = {{stage.path, stageInfo(stage).line}, shortened(stage.mishap->message, 400)};
  }
  return summary;
}

std::optional<PlanSummary> summaryOfPlans(Request& request, const RunFiles& files) {
  std::vector<RunFile> plans = files.of({runs::FileKind::Plan});
  std::optional<PlanSummary> summary;
  for (const RunFile& file : plans) {
    if (parentPath(file.path) != parentPath(plans[0].path)) continue;
    orWarn(request, [&] {
      const int64_t peak = peakOf(*readPlan(request, file));
      if (!summary || peak > summary->peak) summary = {{file.path, 1}, plans.size(), peak};
    });
  }
  return summary;
}

std::optional<ProfileSummary> summaryOfProfile(Request& request, const RunFiles& files) {
  const std::optional<RunProfile> profile = profileAmong(request, files);
  if (!profile || profile->times->kernels.empty()) return std::nullopt;
  const std::vector<KernelTime>& kernels = profile->times->kernels;
  ProfileSummary summary = {{}, kernels.size()};
  double most = -1;
  for (size_t at = 0; at < kernels.size(); ++at) {
    const double time = kernels[at].total - profile->warmUpOf(at);
    summary.microseconds += time;
    if (time <= most) continue;
    most = time;
    static_cast<Place&>(summary) = kernels[at].row;
    summary.slowest = kernels[at].name;
  }
  summary.shareOfSlowest = summary.microseconds > 0 ? most / summary.microseconds : 0;
  return summary;
}

}  // namespace

Overview query::overview(Request& request, const PlaceArguments& arguments) {
  Overview result = {arguments.at.path};
  const std::string& path = result.path;
  const RunFiles files = runFilesNear(request, path);
  const bool isLog = !isFolder(path) && !request.workspace.isDump(path, request.task);
  std::string whyNoDumps;
  std::shared_ptr<const Folder> folder;
  try {
    folder = request.folder(isLog && runs::kindOfFile(fileName(path)) != runs::FileKind::Other ? files.folder
                                                                                               : path);
  } catch (const Error& error) {
    request.task.checkpoint();
    if (isLog && runs::kindOfFile(fileName(path)) == runs::FileKind::Other) throw;
    whyNoDumps = error.what();
  }
  if (folder) result.dumps = summaryOfDumps(*folder);
  if (result.dumps && !result.dumps->runs.empty()) return result;
  if (folder) orWarn(request, [&] { result.recompiled = repeatedCompilations(request, *folder); });
  orWarn(request, [&] { result.failure = summaryOfFailure(request, {isLog ? files.folder : path}); });
  if (folder && !result.failure) result.failure = summaryOfFailedPass(*folder);
  orWarn(request, [&] { result.tensors = tensorDumpsNear(request, path); });
  result.plan = summaryOfPlans(request, files);
  result.profile = summaryOfProfile(request, files);
  for (const RunFile& log : files.newestLogs()) {
    result.logs.push_back({log.path, 1});
    orWarn(request, [&] {
      if (result.nonfiniteLoss) return;
      const Source text = openLog(log.path);
      if (const uint32_t line = runs::lineOfNonfiniteLoss(text, request.task); line > 0)
        result.nonfiniteLoss = {log.path, text.fileLine(line)};
    });
  }
  if (!folder && !result.failure && !result.plan && !result.profile && !result.nonfiniteLoss &&
      result.tensors.empty())
    throw Error(whyNoDumps);
  return result;
}

}  // namespace irnav
