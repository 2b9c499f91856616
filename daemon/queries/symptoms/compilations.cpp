#include "queries/symptoms/compilations.h"

#include <fmt/format.h>

#include "analysis/viewing/positions.h"
#include "queries/common/earlier_runs.h"
#include "queries/common/ranks.h"
#include "support/text.h"

namespace irnav {
namespace {

Signature readCompilation(Request& request, const Folder& folder, const Track& track, CompilationRow& row) {
  const OpenStage first = request.open(folder.stages[track.stages[0]]);
  Signature signature = declarationOf(first.program());
  row = {{first.path(), first.firstLine(), 1}, track.compilation};
  const auto typed = std::ranges::find_if(
      track.stages, [&](StageId id) { return first.reader().keepsCalls(folder.stages[id].name); });
  if (typed == track.stages.end()) {
    row.cause = CompilationRow::Cause::Untyped;
    return signature;
  }
  std::vector<std::string> declared;
  declared.reserve(signature.inputs.size());
  for (const CompiledInput& input : signature.inputs) declared.push_back(input.name);
  const OpenStage stage = request.open(folder.stages[*typed]);
  const Traits traits = stage.transientTraits();
  signature = signatureOf({stage.dump(), traits}, declared);
  for (CompiledInput& input : signature.inputs) input.value = stage.reader().literalOf(input.value);
  const NodeId header = headerOf(stage.dump(), stage.dump().entry());
  row.path = stage.path();
  row.line = stage.fileLine(header == kNone ? 1 : stage.dump().node(header).line);
  return signature;
}

CompilationRow::Cause causeOfRepeat(const Signature& before, const Signature& now, bool argumentsDiffer) {
  using enum CompilationRow::Cause;
  if (argumentsDiffer) return Arguments;
  if (before.weights != now.weights) return Weights;
  return before.nodes != now.nodes ? Graph : Nothing;
}

}  // namespace

std::vector<const Track*> compilationsIn(const Folder& folder) {
  std::vector<RankDump> dumps = rankDumpsOf(folder);
  // The dump of a failure lies in a folder of its own, and is no process.
  const auto fullest = std::ranges::find_if(
      dumps, [](const RankDump& dump) { return dump.compilations[0]->stages.size() > 1; });
  if (dumps.empty()) return {};
  return std::move((fullest == dumps.end() ? dumps[0] : *fullest).compilations);
}

std::vector<CompilationRow> query::compilations(Request& request, const PlaceArguments& arguments) {
  const auto folder = request.folder(arguments.at.path);
  const std::vector<const Track*> tracks = compilationsIn(*folder);
  std::vector<CompilationRow> rows(tracks.size());
  std::vector<Signature> signatures(tracks.size());
  parallelFor(
      tracks.size(), request.task,
      [&](size_t at) { signatures[at] = readCompilation(request, *folder, *tracks[at], rows[at]); },
      "reading compilations");
  for (size_t at = 0; at < rows.size(); ++at) {
    request.task.checkpoint();
    CompilationRow& row = rows[at];
    const Signature& signature = signatures[at];
    row.function = signature.function;
    row.inputs = signature.inputs;
    row.nodes = signature.nodes;
    if (row.cause == CompilationRow::Cause::Untyped) {
      signatures[at].function = "\n";  // No later one can be compared with it.
    } else if (const auto nearest = nearestSignature(std::span(signatures).first(at), signature)) {
      row.comparedWith = rows[*nearest].compilation;
      row.changes = inputDifferences(signatures[*nearest], signature);
      row.cause = causeOfRepeat(signatures[*nearest], signature, !row.changes.empty());
    }
  }
  if (const size_t left = leftoverStages(*folder); left > 0) {
    request.warnings.push_back(fmt::format(
        "an earlier run left {} here; dump into an empty folder to be sure", counted(left, "stage")));
  }
  return rows;
}

}  // namespace irnav
