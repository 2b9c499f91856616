#include "queries/index.h"

#include <fmt/format.h>

#include <atomic>
#include <numeric>
#include <unordered_set>

#include "queries/common/damage.h"
#include "queries/common/nodes.h"
#include "support/error.h"

namespace irnav {
namespace {

// For a file, these are only its own stages, so its neighbours need not even be listed.
std::shared_ptr<const Folder> stagesAt(Request& request, const std::string& path) {
  if (isFolder(path)) return request.folder(path);
  auto folder = std::make_shared<Folder>();
  for (const uint32_t line : request.workspace.stageLines(path, request.task)) {
    folder->stages.push_back({.path = path, .line = line});
  }
  return folder;
}

IndexSummary visitAll(Request& request, const Folder& folder, const Workspace::Visit& visit) {
  std::vector<StageId> all(folder.stages.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::optional<uint64_t>> fileBytes(all.size());
  const auto failures =
      request.workspace.openAll(folder, all, request.task, [&](StageId id, const OpenStage& stage) {
        fileBytes[id] = stage.fileBytes();
        visit(id, stage);
      });
  if (failures.size() == all.size()) throw Error(failures.front());
  request.warnings.insert(request.warnings.end(), failures.begin(), failures.end());

  IndexSummary totals;
  std::unordered_set<std::string_view> counted(all.size());
  for (const StageId id : all) {
    const std::optional<uint64_t>& bytes = fileBytes[id];
    if (!bytes || !counted.insert(folder.stages[id].path).second) continue;
    ++totals.files;
    totals.bytes += *bytes;
  }
  return totals;
}

CheckReport findingsOf(const OpenStage& stage, std::atomic<size_t>& unresolvedSoFar) {
  CheckReport findings;
  const Dump& dump = stage.dump();
  for (const Problem& problem : problemsOf(stage)) {
    const auto [line, column] = stage.filePlace({problem.line, problem.column});
    findings.unparsed.push_back({{stage.path(), line, column}, {}, problem.message});
  }
  for (const Reference& reference : dump.references()) {
    if (reference.use == Use::Hint || !dump.targets(reference).empty()) continue;
    // It goes one past the limit, so that the list is seen to be cut.
    if (unresolvedSoFar++ > limits::kResultItems) break;
    Location& use = findings.unresolved.emplace_back(locationOf(stage, reference));
    use.text = fmt::format("no definition in this stage{}; used by {}",
                           dump.failure() ? ", which holds only what was being evaluated" : "", use.text);
  }
  return findings;
}

}  // namespace

IndexSummary query::index(Request& request, const PlaceArguments& arguments) {
  std::atomic<size_t> nodes = 0;
  const auto count = [&](StageId, const OpenStage& stage) { nodes += stage.dump().operationCount(); };
  const IndexSummary totals = visitAll(request, *stagesAt(request, arguments.at.path), count);
  return {totals.files, totals.bytes, nodes, request.warnings};
}

CheckReport query::check(Request& request, const PlaceArguments& arguments) {
  const auto folder = stagesAt(request, arguments.at.path);
  std::vector<CheckReport> byStage(folder->stages.size());
  std::atomic<size_t> unresolved = 0;
  const auto inspect = [&](StageId id, const OpenStage& stage) {
    byStage[id] = findingsOf(stage, unresolved);
    request.noteCaveat(stage);
  };
  CheckReport all = {visitAll(request, *folder, inspect).files};
  for (CheckReport& findings : byStage) {
    std::ranges::move(findings.unparsed, std::back_inserter(all.unparsed));
    std::ranges::move(findings.unresolved, std::back_inserter(all.unresolved));
  }
  return {all.files, request.capped(std::move(all.unparsed)), request.capped(std::move(all.unresolved)),
          request.warnings};
}

}  // namespace irnav
