#include "queries/definition.h"

#include <algorithm>

#include "analysis/viewing/positions.h"
#include "queries/common/damage.h"
#include "queries/common/nodes.h"

namespace irnav {
namespace {

std::string whyUndefined(const OpenStage& stage, const Reference& reference) {
  const Dump& dump = stage.dump();
  if (dump.failure()) return "a failed compilation dumps only the graphs that it was evaluating";
  if (std::string gap = describeGap(stage); !gap.empty()) return gap;
  if (headerOf(dump, dump.node(dump.owner(reference)).graph) == kNone) return "the file is an excerpt";
  return "the dump does not say what this name stands for";
}

// The first jump in a large stage should not wait for all of it to be indexed. This reads only the
// surroundings, and gives nothing where they do not settle the answer.
std::optional<Location> nearbyDefinition(const Request& request, const Place& at) {
  if (at.column == 0) return {};
  const auto part = request.workspace.openSurroundings(at.path, at.line, request.task);
  if (!part || part->dump().graphs().empty()) return {};
  const Dump& dump = part->dump();
  const uint32_t line = part->stageLine(at.line);
  const Reference* use = dump.referenceAt(line, at.column);
  if (use == nullptr || use->use != Use::Operand || line >= dump.graph(0).lastLine) return {};
  const NodeId target = dump.target(*use);
  // Its description names its callee and operands, which may stand elsewhere.
  const auto isKnown = [&](const Reference& each) {
    return each.use == Use::Mention || dump.target(each) != kNone;
  };
  if (target == kNone || !std::ranges::all_of(dump.references(target), isKnown)) return {};
  return locationOf(*part, target);
}

}  // namespace

Listing<Location> query::definition(Request& request, const PlaceArguments& arguments) {
  request.ignoreGaps();
  const Place& at = arguments.at;
  if (const auto nearby = nearbyDefinition(request, at)) return {{*nearby}};
  const Cursor cursor = request.cursor(at);
  const bool isOnName =
      cursor.reference != nullptr || cursor.stage.dump().nameAt(cursor.line, cursor.column) != kNone;
  if (at.column > 0 && !isOnName) return {};
  if (cursor.reference != nullptr && cursor.nodes.empty())
    request.warnings.push_back("no definition in this stage: " +
                               whyUndefined(cursor.stage, *cursor.reference));
  Listing<Location> locations;
  for (const NodeId node : cursor.nodes) locations.push_back(locationOf(cursor.stage, node));
  return request.capped(std::move(locations));
}

}  // namespace irnav
