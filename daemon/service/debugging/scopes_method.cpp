#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/search/scope_tree.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/subjects.h"
#include "service/debugging/table.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

Value scopes(Request& request) {
  const OpenStage stage = oneStage(request);
  const ScopeTree tree = scopeTreeOf(stage.program());
  const int64_t deepest = request["depth"].integer() > 0 ? request["depth"].integer() : INT64_MAX;
  Value rows = Value::list();
  Value weights;  // of the last row, and of the scopes that are folded into it
  size_t omitted = 0;
  const auto finishRow = [&] {
    if (!weights.isNull()) rows.mutableItems().back().set("weights", std::exchange(weights, {}));
  };
  for (const ScopeId id : tree.depthFirst()) {
    const ScopeEntry& scope = tree.scopes[id];
    if (std::cmp_less_equal(scope.depth, deepest)) {
      finishRow();
      if (rows.size() == limitOf(request)) ++omitted;
    }
    if (omitted > 0) continue;
    if (std::cmp_less_equal(scope.depth, deepest)) {
      Value row = locationValue(stage, scope.first);
      row.set("text", scope.name)
          .set("name", scope.name)
          .set("scope", tree.pathOf(id))
          .set("depth", scope.depth);
      rows.push(std::move(row.set("nodes", scope.total).set("own", scope.own).set("weights", Value::list())));
    }
    for (const NodeId weight : scope.weights) {
      Value value = nodeValue(stage, weight);
      weights.push(setText(value, "label", stage.traits().nodes[weight].label.text()));
    }
  }
  finishRow();
  markCut(request, rows, omitted);
  return rows;
}

Cell weightsCell(const Value& weights) {
  constexpr size_t kNamed = 3;
  Cell cell;
  for (size_t at = 0; at < std::min(weights.size(), kNamed); ++at) {
    const Value& weight = weights.at(at);
    Cell name(shortened(weight[weight.has("label") ? "label" : "name"].string(), 48), TokenKind::Parameter);
    cell.addApart(weight.has("shape") ? name.add(" ").add(shapeText(weight["shape"]), TokenKind::Number)
                                      : name);
  }
  return weights.size() > kNamed ? cell.addApart(dimmed(fmt::format("… {} more", weights.size() - kNamed)))
                                 : cell;
}

void renderScopes(const Value& rows, const Value& /*arguments*/, Page& page) {
  if (rows.size() == 0) return;
  Table table;
  table.row({}, {Cell("nodes", TokenKind::Heading).alignRight(),
                 {"scope", TokenKind::Heading},
                 {"weights", TokenKind::Heading}});
  const std::vector<std::string> rails = treeRails(rows);
  for (size_t at = 0; at < rows.size(); ++at) {
    const Value& row = rows.at(at);
    table.row(row, {numberCell(row["nodes"].integer()),
                    dimmed(rails[at]).add(shortened(row["name"].string(), 60), TokenKind::Namespace),
                    weightsCell(row["weights"])});
  }
  table.writeTo(page);
}

}  // namespace

Method scopesMethod() {
  return {
      .name = "scopes",
      .summary = "The tree of Cells, with node counts and weights",
      .arguments = {kStage, {"depth", Argument::Type::Integer, "fold what lies deeper"}, kLimit},
      .result =
          "[{name, scope, depth, nodes, own, weights: [node]}], depth first, each with the location of its "
          "first node; `nodes` includes the scopes below",
      .run = scopes,
      .render = renderScopes};
}

}  // namespace irnav
