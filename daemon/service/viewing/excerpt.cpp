#include "service/viewing/excerpt.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace irnav {
namespace {

uint32_t lineArgument(const Request& request, std::string_view name, uint32_t absent) {
  if (request[name].isNull()) return absent;
  return static_cast<uint32_t>(std::clamp<int64_t>(request[name].integer(), 1, kNone));
}

}  // namespace

std::vector<Argument> excerptArguments() {
  return {{"path", Argument::Type::Place, "a dump; with a line, only the stage at that line",
           Argument::Need::Positional},
          {"first", Argument::Type::Integer, "start at this line of the file"},
          {"last", Argument::Type::Integer, "end at this line of the file"}};
}

void forEachExcerpt(const Request& request, const std::function<void(const Excerpt&)>& visit) {
  const uint32_t first = lineArgument(request, "first", 1);
  const uint32_t last = lineArgument(request, "last", kNone);
  if (first > last) throw BadRequest(fmt::format("first ({}) is after last ({})", first, last));

  const auto visitStageAt = [&](uint32_t line) {
    const OpenStage stage = request.open(request.path(), line);
    const Excerpt excerpt = {stage, std::max(stage.stageLine(first), 1U),
                             std::min(stage.stageLine(last), stage.dump().lineCount())};
    if (excerpt.first <= excerpt.last) visit(excerpt);
  };
  if (!request["line"].isNull()) {
    visitStageAt(lineArgument(request, "line", 1));
    return;
  }
  const std::vector<uint32_t> starts = request.workspace.stageLines(request.path(), request.task);
  for (size_t i = 0; i < starts.size() && starts[i] <= last; ++i) {
    if (i + 1 == starts.size() || starts[i + 1] > first) visitStageAt(starts[i]);
  }
}

uint32_t lastLineOf(const Dump& dump, NodeId id) {
  const Node node = dump.node(id);
  if (node.role != Role::Graph || node.graph == kNone) return node.lastLine;
  return std::max(node.lastLine, dump.graph(node.graph).lastLine);
}

std::vector<uint32_t> nestingDepths(const Dump& dump) {
  std::vector<uint32_t> depths;
  std::vector<uint32_t> openUntil;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const bool isGraph = dump.role(id) == Role::Graph;
    // In `} else {`, one graph starts on the line where another ends.
    const uint32_t line = dump.node(id).line + (isGraph ? 1 : 0);
    while (!openUntil.empty() && openUntil.back() < line) openUntil.pop_back();
    depths.push_back(static_cast<uint32_t>(openUntil.size()));
    if (isGraph) openUntil.push_back(lastLineOf(dump, id));
  }
  return depths;
}

}  // namespace irnav
