#include "frontends/lsp/run_actions.h"

#include "queries/common/run_files.h"
#include "queries/ops.h"
#include "queries/symptoms/compilations.h"
#include "queries/symptoms/memory.h"
#include "queries/symptoms/overview.h"
#include "queries/symptoms/profile.h"
#include "text/answers.h"

namespace irnav::lsp {

RunHoldings holdingsOfRun(Context& context, const std::string& dump) {
  using enum runs::FileKind;
  if (runs::kindOfFile(fileName(dump)) != Stage) return {};
  Request request(context.workspace, context.task);
  const RunFiles files = runFilesNear(request, dump);
  return {true, !files.of({Log}).empty(),
          !files.of({HostTimes, HostCalls, DeviceKernels, DeviceTasks}).empty()};
}

void writeOverview(Context& context, const Place& at, Page& page) {
  writeText(context.ask(query::overview, {{at.path}}), page);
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
