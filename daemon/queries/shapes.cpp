#include "queries/shapes.h"

#include "analysis/shapes/inference.h"
#include "queries/common/nodes.h"
#include "queries/common/selection.h"
#include "queries/common/shape_rules.h"

namespace irnav {

Shapes query::shapes(Request& request, const ShapesArguments& arguments) {
  const OpenStage stage = oneStage(request, arguments.at);
  const Semantics& semantics = requireSemantics(stage);
  const Inference& inference = stage.inference();
  warnIfIncomplete(request, stage.path(), inference.complete);
  const Dump& dump = stage.dump();
  Shapes shapes;
  shapes.perRank = semantics.partition == Partition::Stale;
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (!isOperation(dump.role(node)) || dump.role(node) == Role::Return) continue;
    const Abstract& value = *inference.values[node];
    if (!value.hasRank()) {
      const AbstractRef& stated = semantics.stated[node];
      const bool wanted =
          stated ? stated->isTensor() : computes(dump.role(node)) && value.is(Abstract::Kind::Unknown);
      shapes.unknown += wanted ? 1 : 0;
      continue;
    }
    shapes.corrected += inference.correction(semantics, node) == nullptr ? 0 : 1;
    if (!shapes.admits(limitOf(arguments.limit))) continue;
    request.task.checkpoint();
    ShapedNode& row =
        shapes.emplace_back(ShapedNode{fullNode(stage, node), inference.grounds[node] == Grounds::Stated});
    row.type.inferredShape = value.shape;
    row.type.inferredElement = value.element.name;
  }
  request.warnIfCut(shapes);
  return shapes;
}

}  // namespace irnav
