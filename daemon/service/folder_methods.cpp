#include <fmt/format.h>

#include <atomic>
#include <numeric>
#include <unordered_set>

#include "service/core_methods.h"
#include "service/results.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr Argument kFileOrFolder = {"path", Argument::Type::Path, "a dump folder, or one file",
                                    Argument::Need::Positional};

// For a file, only its own stages: its neighbours need not even be listed.
std::shared_ptr<const Folder> stagesAt(Request& request) {
  if (isFolder(request.path())) return request.folder(request.path());
  auto folder = std::make_shared<Folder>();
  for (const uint32_t line : request.workspace.stageLines(request.path(), request.task)) {
    folder->stages.push_back({.path = request.path(), .line = line});
  }
  return folder;
}

struct Totals {
  size_t files = 0;
  uint64_t bytes = 0;
};

Totals visitAll(Request& request, const Folder& folder, const Workspace::Visit& visit) {
  std::vector<StageId> all(folder.stages.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<char> visited(all.size());
  const auto failures =
      request.workspace.openAll(folder, all, request.task, [&](StageId id, const OpenStage& stage) {
        visited[id] = 1;
        visit(id, stage);
      });
  if (failures.size() == all.size()) throw Error(failures.front());
  request.warnings.insert(request.warnings.end(), failures.begin(), failures.end());

  Totals totals;
  std::unordered_set<std::string_view> counted;
  for (const StageId id : all) {
    const std::string& path = folder.stages[id].path;
    if (visited[id] == 0 || !counted.insert(path).second) continue;
    ++totals.files;
    totals.bytes += stampOf(path).value_or(FileStamp()).size;
  }
  return totals;
}

Value withWarnings(Value result, const Request& request) {
  return std::move(result.set("warnings", Value::List(request.warnings.begin(), request.warnings.end())));
}

Value index(Request& request) {
  std::atomic<size_t> nodes = 0;
  const Totals totals = visitAll(request, *stagesAt(request), [&](StageId, const OpenStage& stage) {
    nodes += stage.dump().operationCount();
  });
  return withWarnings(Value::map({{"files", totals.files}, {"bytes", totals.bytes}, {"nodes", nodes.load()}}),
                      request);
}

void renderIndex(const Value& result, const Value& /*arguments*/, Page& page) {
  page.line().add(fmt::format("{}, {}, {}", counted(result["files"].integer(), "file"),
                              humanBytes(result["bytes"].integer()),
                              counted(result["nodes"].integer(), "node")));
}

struct Findings {
  Value::List unparsed;
  Value::List unresolved;
};

Findings findingsOf(const OpenStage& stage, std::atomic<size_t>& budget) {
  Findings findings;
  const Dump& dump = stage.dump();
  for (const Problem& problem : dump.problems()) {
    findings.unparsed.push_back(Value::map({{"path", stage.path()},
                                            {"line", stage.fileLine(problem.line)},
                                            {"column", problem.column},
                                            {"text", problem.message}}));
  }
  for (const Reference& reference : dump.references()) {
    if (reference.use == Use::Hint || !dump.targets(reference).empty()) continue;
    // One past the limit, so that the list is seen to be cut.
    if (budget++ > limits::kResultItems) break;
    const std::string text = fmt::format("no definition in this stage{}; used by {}",
                                         dump.failure() ? ", which holds only what was being evaluated" : "",
                                         shortDescription(dump, dump.owner(reference)));
    findings.unresolved.push_back(std::move(locationValue(stage, reference).set("text", text)));
  }
  return findings;
}

Value check(Request& request) {
  const auto folder = stagesAt(request);
  std::vector<Findings> byStage(folder->stages.size());
  std::atomic<size_t> unresolvedSeen = 0;
  const Totals totals = visitAll(request, *folder, [&](StageId id, const OpenStage& stage) {
    byStage[id] = findingsOf(stage, unresolvedSeen);
  });
  Value unparsed = Value::list();
  Value unresolved = Value::list();
  for (Findings& findings : byStage) {
    for (Value& each : findings.unparsed) unparsed.push(std::move(each));
    for (Value& each : findings.unresolved) unresolved.push(std::move(each));
  }
  Value result = Value::map({{"files", totals.files}});
  result.set("unparsed", request.capped(std::move(unparsed)))
      .set("unresolved", request.capped(std::move(unresolved)));
  return withWarnings(std::move(result), request);
}

void renderCheck(const Value& result, const Value& /*arguments*/, Page& page) {
  renderLocations(result["unparsed"], page);
  renderLocations(result["unresolved"], page);
  page.line().add(fmt::format("{}: {}, {}", counted(result["files"].integer(), "file"),
                              counted(result["unparsed"].size(), "unparsed line"),
                              counted(result["unresolved"].size(), "unresolved reference")),
                  TokenKind::Heading);
}

}  // namespace

std::vector<Method> folderMethods() {
  return {
      {.name = "index",
       .summary = "Read every dump in a folder and resolve its references",
       .arguments = {kFileOrFolder},
       .result = "{files, bytes, nodes, warnings}, duplicates included",
       .run = index,
       .render = renderIndex,
       .priority = Task::Priority::Background},
      {.name = "check",
       .summary = "List the lines that were not understood and the references that have no definition",
       .arguments = {kFileOrFolder},
       .result = "{files, unparsed: [location], unresolved: [location], warnings}",
       .run = check,
       .render = renderCheck,
       .isNegative =
           [](const Value& result) { return result["unparsed"].size() + result["unresolved"].size() > 0; },
       .priority = Task::Priority::Background},
  };
}

}  // namespace irnav
