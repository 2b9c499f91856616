#include "frontends/lsp/run_actions.h"

#include "queries/common/run_files.h"
#include "queries/ops.h"
#include "queries/symptoms/compilations.h"
#include "queries/symptoms/memory.h"
#include "queries/symptoms/overview.h"
#include "queries/symptoms/profile.h"
#include "queries/tensors/diverge.h"
#include "queries/tensors/nonfinite.h"
#include "support/error.h"
#include "text/answers.h"
#include "workspace/sibling_runs.h"

namespace irnav::lsp {

RunHoldings holdingsOfRun(Context& context, const std::string& dump) {
  using enum runs::FileKind;
  if (runs::kindOfFile(fileName(dump)) != Stage) return {};
  Request request(context.workspace, context.task);
  const RunFiles files = runFilesNear(request, dump);
  return {true, !files.of({Log}).empty(),
          !files.of({HostTimes, HostCalls, DeviceKernels, DeviceTasks}).empty(),
          !tensorDumpsNear(request, dump).empty()};
}

void writeOverview(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::overview, {{at.path}}), page);
}

void writeNonfinite(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::nonfinite, {{at.path}}), page);
}

void writeDivergence(Context& context, const Place& at, Page& page) {
  Request request(context.workspace, context.task);
  const std::vector<TensorDumpSummary> own = tensorDumpsNear(request, at.path);
  for (const std::string& sibling : siblingsOf(at.path, parentPath(at.path), context.task)) {
    const std::vector<TensorDumpSummary> other = tensorDumpsNear(request, sibling);
    if (own.empty() || other.empty() || other[0].path == own[0].path) continue;
    page.line().add(dimmed("Compared with ")).add(page.spell({other[0].path}));
    return writeText(context.ask(query::diverge, {{sibling}, {at.path}}), page);
  }
  throw Error("no run with a tensor dump lies beside this one; name one with irnav diverge GOOD BAD");
}

void writeMemory(Context& context, const Place& at, Page& page) {
  const MemoryArguments arguments = {.at = at, .map = context.editor.sourceMap};
  if (const auto report = context.ask(query::memory, arguments)) writeText(*report, arguments, page);
}

void writeProfile(Context& context, const Place& at, Page& page) {
  const ProfileArguments arguments = {.at = {at.path}, .map = context.editor.sourceMap};
  std::visit([&](const auto& rows) { writeText(rows, arguments, page); },
             context.ask(query::profile, arguments));
}

void writeCompilations(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::compilations, {{at.path}}), page);
}

void writeLineCounts(Context& context, const Place& at, Page& page) {
  const OpsArguments arguments = {.at = at, .by = "source"};
  writeText(context.ask(query::ops, arguments), arguments, page);
}

}  // namespace irnav::lsp
