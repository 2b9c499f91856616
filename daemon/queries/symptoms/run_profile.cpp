#include "queries/symptoms/run_profile.h"

#include <fmt/format.h>

#include <set>

#include "queries/common/earlier_runs.h"
#include "readers/runs/profile_tables.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

struct ProfileFiles {
  RunProfile profile;
  std::vector<RunFile> files = {};
};

std::vector<ProfileFiles> profilesAmong(const RunFiles& files) {
  using enum runs::FileKind;
  std::map<std::pair<std::string, std::optional<int64_t>>, ProfileFiles> byPlace;
  for (const RunFile& file : files.of({HostTimes, HostCalls})) {
    const std::pair place(std::string(runs::profileFolderOf(file.path)),
                          runs::numberOfFile(fileName(file.path)));
    byPlace.try_emplace(place, ProfileFiles{{place.first, place.second}}).first->second.files.push_back(file);
  }
  for (const RunFile& file : files.of({DeviceKernels, DeviceTasks})) {
    const std::string folder(runs::profileFolderOf(file.path));
    auto known = byPlace.lower_bound({folder, std::nullopt});
    if (known == byPlace.end() || known->first.first != folder)
      known = byPlace.try_emplace({folder, std::nullopt}, ProfileFiles{{folder}}).first;
    known->second.files.push_back(file);
  }
  std::vector<ProfileFiles> profiles;
  for (auto& [place, each] : byPlace) {
    // kernel_details.csv has the tasks of op_summary again, with better names.
    if (std::ranges::count(each.files, DeviceKernels, &RunFile::kind) > 0)
      std::erase_if(each.files, [](const RunFile& file) { return file.kind == DeviceTasks; });
    std::ranges::stable_sort(each.files, {}, &RunFile::kind);
    for (const RunFile& file : each.files)
      each.profile.modifiedNs = std::max(each.profile.modifiedNs, file.stamp.modifiedNs);
    profiles.push_back(std::move(each));
  }
  std::ranges::stable_sort(profiles, {}, [](const ProfileFiles& each) {
    return std::pair(each.profile.rank.value_or(0), -each.profile.modifiedNs);
  });
  return profiles;
}

KernelTimes readTimes(const std::vector<RunFile>& files, const Task& task) {
  KernelTimes times;
  for (const RunFile& file : files) {
    const auto read = file.kind == runs::FileKind::HostTimes   ? runs::readHostTimes
                      : file.kind == runs::FileKind::HostCalls ? runs::readHostCalls
                                                               : runs::readDeviceTasks;
    try {
      read(Source::open(file.path), times, task);
    } catch (const Error& error) {
      task.checkpoint();
      times.warnings.emplace_back(error.what());
    }
  }
  return times;
}

}  // namespace

double RunProfile::warmUpOf(size_t kernel) const {
  constexpr double kTimesSlower = 5;
  constexpr double kLeastShare = 0.01;
  const KernelTime& time = times->kernels[kernel];
  if (!time.firstCall || !time.laterCall || *time.firstCall < kTimesSlower * *time.laterCall) return 0;
  const double excess = std::min(*time.firstCall - *time.laterCall, time.total);
  return excess >= kLeastShare * total ? excess : 0;
}

std::optional<RunProfile> profileAmong(Request& request, const RunFiles& files, std::optional<int64_t> rank) {
  std::vector<ProfileFiles> profiles = profilesAmong(files);
  if (rank)
    std::erase_if(profiles, [&](const ProfileFiles& each) { return each.profile.rank.value_or(0) != *rank; });
  if (profiles.empty()) return std::nullopt;
  ProfileFiles& chosen = profiles[0];
  if (profiles.size() > 1) {
    request.warnings.push_back(fmt::format("this is the newest of {}; name a folder for another, such as {}",
                                           counted(profiles.size(), "profile"),
                                           relativePath(profiles[1].profile.folder, files.folder)));
  }
  Hash version = hashOf("profile");
  for (const RunFile& file : chosen.files)
    version = version == 0 || versionOf(file) == 0 ? 0 : mix(version, versionOf(file));
  chosen.profile.times = readOnce(request, version, [&] { return readTimes(chosen.files, request.task); });
  for (const std::string& warning : chosen.profile.times->warnings) request.warnOnce(warning);
  for (const KernelTime& kernel : chosen.profile.times->kernels) chosen.profile.total += kernel.total;
  return chosen.profile;
}

std::vector<std::optional<KernelNode>> nodesOfProfile(Request& request, const RunProfile& profile,
                                                      KernelGraphs& graphs) {
  const std::vector<KernelTime>& kernels = profile.times->kernels;
  std::vector<std::optional<KernelNode>> nodes(kernels.size());
  std::set<int64_t> ran;
  for (size_t at = 0; at < kernels.size(); ++at) {
    request.task.checkpoint();
    const auto node = nodes[at] = graphs.find(kernels[at].name, Numbering::New);
    if (node) ran.insert(node->graph);
  }
  const auto missing = static_cast<size_t>(std::ranges::count(nodes, std::optional<KernelNode>()));
  if (graphs.empty() || kernels.empty()) return nodes;
  size_t inGraphs = 0;
  for (const int64_t graph : ran) {
    const OpenStage stage = graphs.stage(graph);
    for (NodeId node = 0; node < stage.dump().nodeCount(); ++node)
      inGraphs += stage.dump().role(node) == Role::Compute ? 1 : 0;
  }
  const size_t matched = kernels.size() - missing;
  if (missing > matched && 2 * matched <= inGraphs) {
    request.warnings.push_back(fmt::format(
        "the profile is of another run than the dump, or of code that was not compiled: only {} of "
        "its {} are in the dump, so none is given a line",
        matched, counted(kernels.size(), "kernel")));
    return std::vector<std::optional<KernelNode>>(kernels.size());
  }
  if (missing > 0) {
    const auto first = std::ranges::find(nodes, std::optional<KernelNode>()) - nodes.begin();
    request.warnings.push_back(fmt::format("no node in the dump for {}, such as {}",
                                           counted(missing, "kernel"), shortened(kernels[first].name, 120)));
  }
  const auto folder = dumpsAt(request, graphs.stage(graphs.numbers()[0]).path());
  if (folder && startedAfter(*folder, profile.modifiedNs)) {
    request.warnings.emplace_back(
        "the profile is of an earlier run than the dump. If the code has changed since, the lines are wrong");
  }
  return nodes;
}

}  // namespace irnav
