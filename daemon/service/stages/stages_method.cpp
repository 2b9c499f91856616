#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "service/stages/stage_methods.h"
#include "service/stages/trail.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

// The stage to compare with, or kNone. One of several kernel graphs is not a later state of the whole graph.
StageId predecessorOf(const Folder& folder, StageId id) {
  const Track& track = folder.trackOf(id);
  if (folder.stages[id].viewOf != kNone) return kNone;
  const StageId before = exitsOf(folder, id, Direction::Backward).onward;
  if (before == kNone || track.rejoins || track.stages.front() != id) return before;
  const bool onlyBranch =
      track.kind == Track::Kind::Branch && exitsOf(folder, before, Direction::Forward).branches.size() == 1;
  return onlyBranch ? before : kNone;
}

Value rowOf(const Folder& folder, StageId id) {
  constexpr std::array kKinds = {"main", "branch", "side"};
  const Stage& stage = folder.stages[id];
  const Track& track = folder.trackOf(id);
  Value row = stageValue(stage);
  row.set("compilation", track.compilation)
      .set("track", track.name)
      .set("kind", kKinds[static_cast<size_t>(track.kind)]);
  if (!track.rank.empty()) row.set("rank", track.rank);
  if (stage.stale) row.set("stale", true);
  if (stage.viewOf != kNone) row.set("view", true);
  return row;
}

void addCounts(Pipeline& pipeline, StageId id, StageId before, Value& row) {
  const Folder& folder = pipeline.folder();
  // Without a predecessor, a stage is new, unless it only shows something in passing.
  row.set("changed", folder.stages[id].viewOf == kNone && folder.trackOf(id).kind != Track::Kind::Side);
  try {
    row.set("nodes", pipeline.open(id).dump().operationCount());
    if (before == kNone) return;
    const StagePair stages = pipeline.pair(before, id);
    const Diff& diff = stages.diff();
    row.set("changed", !diff.empty()).set("added", diff.added.size());
    row.set("removed", diff.removed.size()).set("modified", diff.changed.size());
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {  // the other stages stay usable
    pipeline.request().warnOnce(error.what());
  }
}

Value stages(Request& request) {
  Pipeline pipeline(request, request.path());
  const Folder& folder = pipeline.folder();
  const bool onlyChanged = request["changed"].flag();
  const bool compare = onlyChanged || !request["quick"].flag();
  std::vector<std::pair<StageId, StageId>> pairs;
  for (StageId id = 0; compare && id < folder.stages.size(); ++id) {
    const StageId before = predecessorOf(folder, id);
    pairs.emplace_back(before == kNone ? id : before, id);
  }
  if (compare) pipeline.prepare(pairs);

  Value rows = Value::list();
  for (StageId id = 0; id < folder.stages.size(); ++id) {
    Value row = rowOf(folder, id);
    if (compare) addCounts(pipeline, id, pairs[id].first == id ? kNone : pairs[id].first, row);
    const Track& track = folder.trackOf(id);
    const bool isKeptEnd =
        request["ends"].flag() && track.kind != Track::Kind::Side && track.stages.back() == id;
    if (!onlyChanged || isKeptEnd || row["changed"].flag()) rows.push(std::move(row));
  }
  return rows;
}

std::string headingOf(const Value& row) {
  std::string heading = row.has("rank") ? row["rank"].string() + ", " : "";
  heading += fmt::format("compilation {}, ", row["compilation"].integer());
  heading += row["kind"].string() == "side" ? "side graphs" : row["track"].string();
  return row["stale"].flag() ? heading + " (left over from an earlier run)" : heading;
}

void renderStages(const Value& rows, const Value& /*arguments*/, Page& page) {
  std::vector<std::pair<std::string, std::vector<const Value*>>> groups;
  std::map<std::string, size_t> groupIndex;
  for (const Value& row : rows.items()) {
    if (row["view"].flag()) continue;
    const auto [at, isNew] = groupIndex.try_emplace(headingOf(row), groups.size());
    if (isNew) groups.emplace_back(at->first, std::vector<const Value*>());
    groups[at->second].second.push_back(&row);
  }
  const auto addCount = [&](const Value& count, char sign, TokenKind kind) {
    page.add(fmt::format("{:>7}", count.integer() == 0 ? "" : fmt::format("{}{}", sign, count.integer())),
             kind);
  };
  for (const auto& [heading, members] : groups) {
    if (!page.lines().empty()) page.line();
    page.line().add(heading, TokenKind::Heading);
    for (const Value* member : members) {
      const Value& row = *member;
      const bool idle = row.has("changed") && !row["changed"].flag();
      page.line(row);
      if (row.has("changed")) {
        page.add(fmt::format("{:>7}", row["nodes"].integer()), idle ? TokenKind::Comment : TokenKind::Number);
        addCount(row["added"], '+', TokenKind::Added);
        addCount(row["removed"], '-', TokenKind::Removed);
        addCount(row["modified"], '~', TokenKind::Changed);
      }
      page.add("  ").add(page.shortPath(row["path"].string()), idle ? TokenKind::Comment : TokenKind::Path);
      const TokenKind plain = idle ? TokenKind::Comment : TokenKind::Plain;
      const bool sharesFile = row["line"].integer() > 1;
      if (sharesFile) page.add(fmt::format(":{}", row["line"].integer()), plain);
      // A name of one word is in its file's name already.
      if (sharesFile || contains(row["name"].string(), " ")) page.add("  " + row["name"].string(), plain);
    }
  }
}

}  // namespace

Method stagesMethod() {
  return {
      .name = "stages",
      .summary = "The stages of a folder in order, with their node counts and what each changed",
      .arguments = {{"path", Argument::Type::Path, "a dump folder, or a file in it",
                     Argument::Need::Positional},
                    {"changed", Argument::Type::Flag, "leave out the stages that change nothing"},
                    {"ends", Argument::Type::Flag, "with `changed`, keep the last stage of each track too"},
                    {"quick", Argument::Type::Flag, "only list them, without reading or comparing any"}},
      .result =
          "[{path, line, name, compilation, track, kind, changed, nodes, added, removed, modified}], with "
          "`rank`, `stale` and `view` where they apply",
      .run = stages,
      .render = renderStages};
}

}  // namespace irnav
