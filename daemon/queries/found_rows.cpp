#include "queries/found_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/flow/operands.h"
#include "analysis/search/patterns.h"
#include "queries/common/nodes.h"
#include "support/error.h"

namespace irnav {
namespace {

constexpr size_t kRowsInBatch = 12000;  // A row takes about 2 kB.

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

class FoundRows {
 public:
  FoundRows(const Request& request, FindArguments arguments, std::vector<StageHits> stages)
      : workspace_(request.workspace),
        task_(request.task),
        arguments_(std::move(arguments)),
        stages_(std::move(stages)) {
    for (const StageHits& stage : stages_) {
      for (size_t from = 0; from < stage.count; from += kRowsInBatch)
        parts_.push_back({&stage, from, std::min(kRowsInBatch, stage.count - from)});
    }
  }

  FoundNode at(size_t index) {
    const auto part = std::prev(std::ranges::upper_bound(parts_, index, {}, &Part::firstRow));
    if (!batch_.contains(part->key())) makeBatch({part, parts_.end()});
    const Made& made = batch_.at(part->key());
    const StageInfo& stage = part->stage->stage;
    FoundNode row = made.rows[index - part->firstRow()];
    row.path = stage.path;
    row.line = row.line - made.firstLine + stage.line;
    if (!stage.name.empty()) row.stage = stage.name;
    return row;
  }

 private:
  struct Part {
    const StageHits* stage;
    size_t from;
    size_t count;

    size_t firstRow() const { return stage->first + from; }
    Hash key() const { return mix(stage->rows, from, count); }
    Hash keyOfPrevious() const { return mix(stage->rows, from - kRowsInBatch, kRowsInBatch); }
  };
  struct Made {
    uint32_t firstLine = 0;  // of the stage that they were made from
    std::vector<FoundNode> rows;
    std::optional<OpenStage> unfinished;  // It is kept open for its next part, however short memory is.
  };

  void makeBatch(std::span<const Part> ahead) {
    std::unordered_map<Hash, Made> made;
    std::vector<const Part*> wanted;
    size_t rows = 0;
    for (const Part& part : ahead) {
      if (made.contains(part.key())) continue;
      if (rows + part.count > kRowsInBatch) break;
      made.try_emplace(part.key());
      wanted.push_back(&part);
      rows += part.count;
    }
    std::optional<OpenStage> continued;
    if (const auto before = batch_.find(ahead[0].keyOfPrevious()); before != batch_.end())
      continued = std::move(before->second.unfinished);
    batch_.clear();
    // A kernel graph rests on all the stages before it, one after another, so the last starts first.
    std::rotate(wanted.begin(), wanted.end() - 1, wanted.end());
    const auto make = [&](size_t at) {
      const Part& part = *wanted[at];
      made.at(part.key()) = rowsOf(part, continued && &part == ahead.data() ? *continued : open(*part.stage));
    };
    parallelFor(wanted.size(), task_, make, wanted.size() > 1 ? "tracing sources" : "");
    batch_ = std::move(made);
  }

  OpenStage open(const StageHits& found) const {
    const OpenStage stage = reopen(workspace_, task_, found);
    return found.keepsTraits ? stage : stage.inPassing();
  }

  Made rowsOf(const Part& part, const OpenStage& stage) const {
    Made made = {stage.firstLine()};
    if (part.from + part.count < part.stage->count) made.unfinished = stage;
    made.rows.reserve(part.count);
    for (const Hit& hit : std::span(*part.stage->hits).subspan(part.from, part.count))
      made.rows.push_back(foundNode(arguments_, stage, hit));
    return made;
  }

  Workspace& workspace_;
  const Task& task_;
  FindArguments arguments_;
  std::vector<StageHits> stages_;
  std::vector<Part> parts_;
  std::unordered_map<Hash, Made> batch_;
};

}  // namespace

OpenStage reopen(Workspace& workspace, const Task& task, const FoundInStage& found) {
  OpenStage stage = workspace.open(found.stage.path, found.stage.line, task);
  if (stage.contentId() != found.content)
    throw FileChanged(stage.path() + " keeps changing while it is being read");
  return stage;
}

LazyList<FoundNode> rowsFor(const Request& request, const FindArguments& arguments,
                            std::vector<StageHits> stages, size_t omitted) {
  const size_t count = stages.empty() ? 0 : stages.back().first + stages.back().count;
  const auto rows = std::make_shared<FoundRows>(request, arguments, std::move(stages));
  // The first batch is made within the request, which starts again if a file changes under it.
  if (count > 0) rows->at(0);
  return {count, omitted, [rows](size_t index) { return rows->at(index); }};
}

}  // namespace irnav
