#include "queries/find.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/search/find.h"
#include "analysis/search/operator_names.h"
#include "analysis/search/patterns.h"
#include "queries/common/nodes.h"
#include "queries/common/selection.h"
#include "queries/found_rows.h"
#include "support/text.h"
#include "workspace/stage_provenance.h"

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

using Hits = std::shared_ptr<const std::vector<Hit>>;

Hits hitsIn(const OpenStage& stage, const Query& conditions, const FindArguments& arguments,
            const Task& task) {
  std::vector<Hit> hits = search(stage, conditions, task);
  for (const std::string& attribute : arguments.without) dropHaving(attribute, stage, task, hits);
  return std::make_shared<const std::vector<Hit>>(std::move(hits));
}

// Equal bytes can have different source lines, if the stages that those are traced from differ.
std::vector<StageHits> stagesToSearch(Request& request, const StageSet& set) {
  const Folder& folder = *set.folder;
  std::vector<const Reader*> readers(folder.stages.size());
  std::vector<ContentId> contents(folder.stages.size());
  std::vector<Hash> layouts(folder.stages.size());  // Tidied text has its own way back to lines and columns.
  const auto note = [&](StageId id, const OpenStage& stage) {
    request.noteGaps(stage);
    readers[id] = &stage.reader();
    contents[id] = stage.contentId();
    layouts[id] = stage.isTidied() ? id + 1 : 0;
  };
  std::ranges::move(request.workspace.openAll(folder, set.stages, request.task, note),
                    std::back_inserter(request.warnings));
  std::vector<StageHits> stages;
  std::unordered_set<ContentId> restedOn;
  for (const StageId id : set.stages) {
    if (readers[id] == nullptr) continue;
    std::vector<ContentId> behind;
    for (const StageId each : stagesTracedFrom(folder, id, *readers[id])) {
      if (behind.empty() || behind.back() != contents[each]) behind.push_back(contents[each]);
    }
    Hash rows = mix(contents[id], layouts[id]);
    for (const ContentId each : behind) {
      rows = mix(rows, each);
      if (each != contents[id]) restedOn.insert(each);
    }
    stages.push_back({{stageInfo(folder.stages[id]), id, contents[id], rows}});
  }
  for (StageHits& each : stages) each.keepsTraits = restedOn.contains(each.content);
  return stages;
}

void searchEach(std::vector<StageHits>& stages, Request& request, const FindArguments& arguments) {
  const Query conditions = conditionsOf(arguments);
  const auto keyOf = [&](const StageHits& each) {
    return conditions.asksForProvenance() ? each.rows : each.content;
  };
  std::unordered_map<Hash, const StageHits*> searched;
  std::vector<StageHits*> distinct;
  for (StageHits& each : stages) {
    if (searched.try_emplace(keyOf(each), &each).second) distinct.push_back(&each);
  }
  const auto searchOne = [&](size_t at) {
    const OpenStage stage = reopen(request.workspace, request.task, *distinct[at]);
    distinct[at]->hits = hitsIn(stage, conditions, arguments, request.task);
  };
  parallelFor(distinct.size(), request.task, searchOne, "searching stages");
  for (StageHits& each : stages) each.hits = searched.at(keyOf(each))->hits;
}

}  // namespace

FoundNodes query::find(Request& request, const FindArguments& arguments) {
  const Query conditions = conditionsOf(arguments);
  const StageSet set = manyStages(request, arguments.at, arguments.allStages);
  std::vector<StageHits> stages;
  if (set.folder) {
    stages = stagesToSearch(request, set);
    searchEach(stages, request, arguments);
  } else {
    const OpenStage stage = request.open(arguments.at);
    stages.push_back({{{{stage.path(), stage.firstLine()}}, kNone, stage.contentId()},
                      hitsIn(stage, conditions, arguments, request.task)});
    if (stages[0].hits->empty()) suggestOperators(request, stage, conditions.ops);
  }

  size_t listed = 0;
  size_t omitted = 0;
  for (StageHits& each : stages) {
    each.first = listed;
    each.found = each.hits->size();
    each.count = std::min(each.found, limitOf(arguments.limit) - listed);
    listed += each.count;
    omitted += each.found - each.count;
  }
  std::vector<FoundInStage> searched;
  if (set.folder) searched.assign(stages.begin(), stages.end());
  FoundNodes found = {rowsFor(request, arguments, std::move(stages), omitted), set.folder,
                      std::move(searched)};
  request.warnIfCut(found);
  return found;
}

}  // namespace irnav
