#include "queries/find.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/flow/operands.h"
#include "analysis/search/find.h"
#include "analysis/search/operator_names.h"
#include "analysis/search/patterns.h"
#include "queries/common/each_stage.h"
#include "queries/common/nodes.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

Query conditionsOf(const FindArguments& arguments) {
  Query query{.scope = arguments.scope,
              .name = arguments.name,
              .type = arguments.type,
              .format = arguments.format,
              .attributes = arguments.attributes,
              .shape = arguments.shape,
              .text = arguments.text,
              .cell = arguments.cell};
  for (const std::string& ops : arguments.ops) {
    for (const std::string_view op : split(ops, ',')) query.ops.emplace_back(trim(op));
  }
  if (arguments.source) {
    const Place place = parsePlace(*arguments.source);
    query.source = {place.path, place.line, place.column};
  }
  return query;
}

// People paste an operator as a dump, a log or their own code spells it. Where the stage has no operator of
// that very name, this adds the ones that are meant.
void addMeantOperators(const OpenStage& stage, std::vector<std::string>& ops) {
  for (const std::string& asked : std::vector(ops)) {
    if (!findByOperator(stage.dump(), {asked}).empty()) continue;
    const std::string_view name = stage.reader().operatorMeantBy(asked);
    if (!name.empty() && name != asked) ops.emplace_back(name);
    if (findByOperator(stage.dump(), {std::string(name)}).empty())
      std::ranges::move(operatorsSpelledLike(stage.dump(), name), std::back_inserter(ops));
  }
}

void suggestOperators(Request& request, const OpenStage& stage, const std::vector<std::string>& ops) {
  for (const std::string& asked : ops) {
    const std::string_view name = stage.reader().operatorMeantBy(asked);
    const std::vector<std::string> similar = operatorsContaining(stage.dump(), name);
    if (similar.empty() || !operatorsSpelledLike(stage.dump(), name).empty()) continue;
    request.warnOnce(
        fmt::format("no operator is named {}, but there is {}", asked, shortened(join(similar, ", "), 200)));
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
  addMeantOperators(stage, query.ops);
  if (query.asksOnlyForOperators()) return findByOperator(stage.dump(), query.ops);
  std::vector<std::string> printedOnly;
  std::erase_if(query.attributes, [&](const std::string& pattern) {
    if (knowsAttribute(stage.traits(), pattern)) return false;
    printedOnly.push_back(pattern);
    return true;
  });
  std::vector<Hit> hits =
      findNodes(stage.program(), query.asksForProvenance() ? &stage.provenance() : nullptr, query, task);
  for (const std::string& pattern : printedOnly) {
    std::erase_if(hits, [&](const Hit& hit) {
      task.checkpoint();
      return !hasPrintedAttribute(stage, hit.node, AttributePattern(pattern));
    });
  }
  return hits;
}

void dropHaving(const std::string& attribute, const OpenStage& stage, const Task& task,
                std::vector<Hit>& hits) {
  std::erase_if(hits, [&](const Hit& hit) {
    task.checkpoint();
    return hasPrintedAttribute(stage, hit.node, AttributePattern(attribute));
  });
}

// Someone who searches by an attribute wants to compare its values.
std::vector<Attribute> attributesAskedFor(const FindArguments& arguments, const OpenStage& stage,
                                          NodeId node) {
  std::vector<Attribute> shown;
  if (arguments.attributes.empty() && arguments.without.empty()) return shown;
  for (Attribute& each : stage.details(node).attributes) {
    const auto hasKey = [&](const std::string& pattern) {
      return matchesWhole(AttributePattern(pattern).key, each.key);
    };
    const bool isAskedFor =
        std::ranges::any_of(arguments.attributes, hasKey) || std::ranges::any_of(arguments.without, hasKey);
    if (isAskedFor && std::ranges::count(shown, each.key, &Attribute::key) == 0)
      shown.push_back(std::move(each));
  }
  return shown;
}

FoundNode foundNode(const FindArguments& arguments, const OpenStage& stage, const Hit& hit) {
  const Dump& dump = stage.dump();
  const bool converts = dump.role(hit.node) == Role::Conversion;
  FoundNode found = {converts ? changingNode(stage, hit.node) : ChangingNode{fullNode(stage, hit.node)}};
  found.fullName = stage.traits().nodes[hit.node].fullName.text();
  if (hit.frame) {
    found.source = frameInfo(*hit.frame);
    found.source->origin = frameOriginOf(stage, hit.node, 0);
  }
  found.attributes = attributesAskedFor(arguments, stage, hit.node);
  const std::vector<NodeId> chain = conversionChain(dump, hit.node);
  for (const NodeId link : chain.size() > 1 ? chain : std::vector<NodeId>())
    found.chain.push_back(fmt::format("{} {}", dump.name(link).text(), dump.op(link).text()));
  return found;
}

}  // namespace

Listing<FoundNode> query::find(Request& request, const FindArguments& arguments) {
  const Query conditions = conditionsOf(arguments);
  const size_t limit = limitOf(arguments.limit);
  const auto searchIn = [&](const OpenStage& stage) {
    std::vector<Hit> hits = search(stage, conditions, request.task);
    for (const std::string& attribute : arguments.without) dropHaving(attribute, stage, request.task, hits);
    return hits;
  };
  Listing<FoundNode> found;
  const StageSet set = manyStages(request, arguments.at, arguments.allStages);
  if (!set.folder) {
    const OpenStage stage = request.open(arguments.at);
    for (const Hit& hit : searchIn(stage)) {
      if (found.admits(limit)) found.push_back(foundNode(arguments, stage, hit));
    }
    if (found.empty()) suggestOperators(request, stage, conditions.ops);
    return request.capped(std::move(found));
  }
  for (const auto& [id, content, hits] : oncePerContent<std::vector<Hit>>(request, set, searchIn)) {
    const size_t count = std::min(hits->size(), limit - found.size());
    found.omitted += hits->size() - count;
    if (count == 0) continue;
    request.task.checkpoint();
    const OpenStage stage = request.open(set.folder->stages[id]);
    if (stage.contentId() != content)
      throw FileChanged(stage.path() + " keeps changing while it is being read");
    for (const Hit& hit : std::span(*hits).first(count))
      found.emplace_back(foundNode(arguments, stage, hit)).stage = set.folder->stages[id].name;
  }
  return request.capped(std::move(found));
}

}  // namespace irnav
