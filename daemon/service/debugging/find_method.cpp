#include <fmt/format.h>

#include <algorithm>

#include <unordered_set>

#include "analysis/flow/operands.h"
#include "analysis/search/find.h"
#include "analysis/search/patterns.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/each_stage.h"
#include "service/debugging/subjects.h"
#include "service/debugging/table.h"
#include "service/results.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

Query queryOf(const Request& request) {
  Query query{.scope = request["scope"].string(),
              .name = request["name"].string(),
              .type = request["type"].string(),
              .format = request["format"].string(),
              .shape = parseShape(shapeText(request["shape"]))};
  for (const Value& ops : request["op"].items()) {
    for (const std::string_view op : split(ops.string(), ',')) query.ops.emplace_back(trim(op));
  }
  for (const Value& attribute : request["attribute"].items()) query.attributes.push_back(attribute.string());
  if (request.arguments.has("source")) {
    const Place place = parsePlace(request["source"].string());
    query.source = {place.path, place.line, place.column};
  }
  return query;
}

// People paste an operator as the dump prints it, with a prefix that its name lacks.
void addPrintedOperators(const OpenStage& stage, std::vector<std::string>& ops) {
  const Dump& dump = stage.dump();
  const std::vector<std::string> asked = ops;
  std::unordered_set<AtomId> seen;
  for (NodeId node = 0; node < dump.nodeCount() && !asked.empty(); ++node) {
    const std::string_view op = dump.op(node).text();
    if (op.empty() || !seen.insert(dump.node(node).op).second) continue;
    for (const std::string& pattern : asked) {
      if (pattern.size() <= op.size() || !pattern.ends_with(op)) continue;
      if (contains(stage.details(node).callee, pattern)) ops.emplace_back(op);
    }
  }
}

// Traits leave out attributes that are ids or addresses, so those are looked for in the statements
// themselves.
bool hasPrintedAttribute(const OpenStage& stage, NodeId id, const AttributePattern& pattern) {
  const Node node = stage.dump().node(id);
  if (!matchesPart(pattern.key, stage.source().read(node.begin, node.end - node.begin))) return false;
  return std::ranges::any_of(stage.details(id).attributes,
                             [&](const Attribute& each) { return pattern.matches(each.key, each.value); });
}

std::vector<Hit> search(const OpenStage& stage, Query query, const Task& task) {
  addPrintedOperators(stage, query.ops);
  if (query.asksOnlyForOperators()) return findByOperator(stage.dump(), query.ops);
  std::vector<std::string> printedOnly;
  std::erase_if(query.attributes, [&](const std::string& pattern) {
    if (knowsAttribute(stage.traits(), pattern)) return false;
    printedOnly.push_back(pattern);
    return true;
  });
  std::vector<Hit> hits = findNodes(stage.program(), query, task);
  for (const std::string& pattern : printedOnly) {
    std::erase_if(hits, [&](const Hit& hit) {
      task.checkpoint();
      return !hasPrintedAttribute(stage, hit.node, AttributePattern(pattern));
    });
  }
  return hits;
}

Value hitValue(const OpenStage& stage, const Hit& hit) {
  Value value = namedNode(stage, hit.node);
  setText(value, "full_name", stage.traits().nodes[hit.node].fullName.text());
  if (hit.frame != kNone) value.set("source", frameValue(stage.traits().frames[hit.frame]));
  if (stage.dump().role(hit.node) != Role::Conversion) return value;
  Value chain;
  for (const NodeId link : conversionChain(stage.dump(), hit.node)) {
    chain.push(fmt::format("{} {}", stage.dump().name(link).text(), stage.dump().op(link).text()));
  }
  if (chain.size() > 1) value.set("chain", std::move(chain));
  return addChanges(value, stage, hit.node);
}

Value findInStages(Request& request, const StageSet& set, const Query& query) {
  const auto hitsIn = oncePerContent<std::vector<Hit>>(
      request, set, [&](const OpenStage& stage) { return search(stage, query, request.task); });
  Value found = Value::list();
  size_t total = 0;
  for (const auto& [id, content, hits] : hitsIn) {
    total += hits->size();
    const size_t count = std::min(hits->size(), limitOf(request) - found.size());
    if (count == 0) continue;
    request.task.checkpoint();
    const OpenStage stage = request.workspace.open(set.folder->stages[id], request.task);
    if (stage.contentId() != content)
      throw FileChanged(stage.path() + " keeps changing while it is being read");
    for (const Hit& hit : std::span(*hits).first(count)) {
      found.push(std::move(hitValue(stage, hit).set("stage", set.folder->stages[id].name)));
    }
  }
  markCut(request, found, total - found.size());
  return found;
}

Value find(Request& request) {
  const Query query = queryOf(request);
  if (const StageSet set = manyStages(request); set.folder) return findInStages(request, set, query);
  const OpenStage stage = request.stage();
  const std::vector<Hit> hits = search(stage, query, request.task);
  Value found = Value::list();
  for (const Hit& hit : std::span(hits).first(std::min(hits.size(), limitOf(request))))
    found.push(hitValue(stage, hit));
  markCut(request, found, hits.size() - found.size());
  return found;
}

void renderFound(const Value& nodes, const Value& /*arguments*/, Page& page) {
  Table table;
  bool doubtful = false;
  for (const Value& node : nodes.items()) {
    const std::string place = fmt::format("{}:{}:{}:", page.shortPath(node["path"].string()),
                                          node["line"].integer(), node["column"].integer());
    const std::string& scope = node["scope"].string();
    Cell remarks(shortened(std::string_view(scope).substr(scope.rfind('/') + 1), 40), TokenKind::Namespace);
    remarks.addApart(frameCell(node["source"])).addApart(dimmed(node["backward"].flag() ? "backward" : ""));
    std::vector<std::string> chain;
    for (const Value& link : node["chain"].items()) chain.push_back(link.string());
    remarks.addApart({shortened(join(chain, " → "), 120), TokenKind::Changed});
    doubtful = doubtful || node["source"]["shared"].flag();
    table.row(node, {{place, TokenKind::Path}, nodeCell(node), typeCell(node), changeCell(node), remarks});
  }
  table.writeTo(page);
  if (doubtful)
    page.line().add("? This code is used in several places; the line may be another use's.",
                    TokenKind::Comment);
}

}  // namespace

Method findNodesMethod() {
  using Type = Argument::Type;
  return {
      .name = "find",
      .summary = "Nodes by operator, scope, source line, attribute, shape or kernel name",
      .arguments =
          {{"path", Type::Place, "a dump, or a folder for all its stages", Argument::Need::Positional},
           {"op", Type::Strings, "operators, such as Cast,TransData or 'Conv*'; lower case ignores case"},
           {"scope", Type::String, "any part of the scope"},
           {"source", Type::String, "FILE[:LINE[:COL]] of the compiled program"},
           {"attribute", Type::Strings, "KEY or KEY=VALUE"},
           {"shape", Type::Shape, "the result's logical or device shape"},
           {"name", Type::String, "a kernel (Default/Sub-op0, Default_Sub-op0), weight, node or graph"},
           {"type", Type::String, "the element type, such as Float16"},
           {"format", Type::String, "the device format, such as NC1HWC0"},
           {"all_stages", Type::Flag, "search every stage of the file's folder"},
           kLimit},
      .result =
          "[node] that meet every condition, with `source`, `full_name` and `backward`; `stage` when several "
          "were searched; for a conversion `was`, and the `chain` of conversions that it ends",
      .run = find,
      .render = renderFound};
}

}  // namespace irnav
