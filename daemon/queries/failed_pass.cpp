#include "queries/failed_pass.h"

#include <algorithm>

#include "queries/common/source_files.h"
#include "queries/explain.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

// Where passes are nested, the innermost fails first and says why. The others only fail in turn.
StageId stageThatFailed(const Folder& folder, const Place& at) {
  const StageId asked = at.line > 0 ? folder.find(at.path, at.line) : kNone;
  if (asked != kNone && folder.stages[asked].mishap) return asked;
  StageId found = kNone;
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    const Stage& stage = folder.stages[id];
    if (!stage.mishap || stage.stale) continue;
    if (!stage.mishap->message.empty()) return id;
    found = std::min(found, id);
  }
  return found;
}

bool standsAt(const Traits& traits, NodeId node, const Frame& blamed) {
  return std::ranges::any_of(traits.stacksOf(node), [&](const Stack& stack) {
    const Frame& frame = traits.frames[stack.frames[0]];
    return frame.line == blamed.line && frame.column == blamed.column &&
           fileName(frame.path) == fileName(blamed.path);
  });
}

// The operations that fit the message by both operator and location, else by whichever the dump can show.
std::vector<NodeId> blamedNodes(const Program& program, const Mishap& mishap) {
  std::array<std::vector<NodeId>, 3> fitting;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (program.dump.op(node).empty()) continue;
    const bool isNamed = program.dump.op(node).text() == mishap.op;
    const bool isPlaced = !mishap.frames.empty() && standsAt(program.traits, node, mishap.frames[0]);
    if (isNamed && isPlaced) fitting[0].push_back(node);
    if (isPlaced) fitting[1].push_back(node);
    if (isNamed && (mishap.frames.empty() || program.traits.stacksOf(node).empty()))
      fitting[2].push_back(node);
  }
  const auto* best = std::ranges::find_if(fitting, [](const auto& nodes) { return !nodes.empty(); });
  return best == fitting.end() ? std::vector<NodeId>() : *best;
}

std::shared_ptr<const Folder> dumpsAt(Request& request, const std::string& path) {
  try {
    if (isFolder(path) || request.workspace.isDump(path, request.task))
      return request.workspace.folder(path, request.task);
  } catch (const Error&) {  // What else the path may be is for the other kinds of failure to say.
    request.task.checkpoint();
  }
  return nullptr;
}

}  // namespace

bool isPassLog(Request& request, const Place& at) {
  const auto stamp = stampOf(at.path);
  return stamp && stamp->isFile() && request.workspace.isDump(at.path, request.task) &&
         request.workspace.stageLines(at.path, request.task).size() > 1;
}

std::optional<Explanation> explainFailedPass(Request& request, const ExplainArguments& arguments) {
  const auto folder = dumpsAt(request, arguments.at.path);
  const StageId id = folder ? stageThatFailed(*folder, arguments.at) : kNone;
  if (id == kNone) return std::nullopt;
  const Stage& failed = folder->stages[id];
  const Mishap& mishap = *failed.mishap;
  const OpenStage stage = request.open(failed);

  Explanation result = {{}, failed.path, mishap.message};
  FailedPass pass = {mishap, stageInfo(failed), {}};
  if (mishap.line > 0) result.log = {failed.path, mishap.line};
  SourceFiles quoted(arguments.map, failed.path, mishap.frames);
  for (const Frame& frame : mishap.frames) result.traceback.push_back(quoted.resolve(frame));
  if (!result.traceback.empty()) result.source = nearestUserFrame(result.traceback);

  const std::vector<NodeId> nodes = blamedNodes(stage.program(), mishap);
  for (const NodeId node : nodes) {
    if (nodes.size() > 1 && result.candidates.admits(limits::kResultItems))
      result.candidates.push_back({fullNode(stage, node)});
  }
  if (nodes.size() == 1) {
    result.node = {fullNode(stage, nodes[0])};
    for (const Operand& operand : operandsOf(stage, nodes[0], stage.details(nodes[0])))
      result.operands.push_back({operand});
    const Listing<FrameInfo> frames = SourceFiles(arguments.map, stage).framesOf(nodes[0], false);
    if (!frames.empty() && !(result.source && result.source->user)) result.source = nearestUserFrame(frames);
    pass.history = query::history(request, {*result.node});
    std::erase_if(pass.history, [&](const HistoryRow& row) { return folder->find(row.path, row.line) > id; });
  }
  result.pass = std::move(pass);
  return result;
}

}  // namespace irnav
