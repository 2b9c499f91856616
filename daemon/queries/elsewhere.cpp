#include "queries/elsewhere.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "queries/common/selection.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"
#include "workspace/sibling_runs.h"

namespace irnav {
namespace {

constexpr size_t kMostCounterparts = 64;

std::string differingFolders(std::string_view own, std::string_view other) {
  const std::vector<std::string_view> ours = split(parentPath(own), '/');
  std::vector<std::string> differing;
  for (const std::string_view name : split(parentPath(other), '/')) {
    if (std::ranges::find(ours, name) == ours.end()) differing.emplace_back(name);
  }
  return differing.empty() ? std::string(fileName(other)) : join(differing, "/");
}

// One dump for each rank of a folder that was named. Another run stands for this node's rank, if it has that.
std::vector<std::string> oneDumpPerRank(const Folder& named, const Folder& own, std::string_view ownRank) {
  std::map<std::string_view, std::string> byRank;
  for (StageId id = 0; id < named.stages.size(); ++id) {
    const Stage& stage = named.stages[id];
    if (own.find(stage.path, stage.line) == kNone) byRank.try_emplace(named.trackOf(id).rank, stage.path);
  }
  if (const auto same = byRank.find(ownRank); same != byRank.end()) return {same->second};
  std::vector<std::string> dumps;
  dumps.reserve(byRank.size());
  for (const auto& [rank, path] : byRank) dumps.push_back(path);
  return dumps;
}

// The stage of another run that the same pass wrote, or kNone.
StageId samePassIn(const Folder& other, const Folder& own, StageId stage) {
  if (own.stages[stage].viewOf != kNone) stage = own.stages[stage].viewOf;
  for (const auto& [ours, theirs] : pairStages(own, other).pairs) {
    if (ours == stage) return theirs;
  }
  return kNone;
}

class CounterpartSearch {
 public:
  CounterpartSearch(Request& request, const Cursor& cursor, NodeId node)
      : request_(request),
        here_(cursor.stage),
        node_(node),
        own_(request.folder(here_.path())),
        stage_(own_->find(here_.path(), here_.firstLine())) {}

  void inNamed(const Place& place) {
    const bool isWholeLog =
        !isFolder(place.path) && request_.workspace.stageLines(place.path, task()).size() > 1;
    if (isFolder(place.path)) {
      const std::string rank = stage_ == kNone ? "" : own_->trackOf(stage_).rank;
      inEach(oneDumpPerRank(*request_.folder(place.path), *own_, rank), true);
    } else if (isWholeLog) {
      inEach({place.path}, true);
    } else {
      const OpenStage there = request_.open(place);
      const auto folder = request_.folder(there.path());
      if (const StageId id = folder->find(there.path(), there.firstLine()); id != kNone)
        add(matchesIn(*folder, id, true));
    }
  }

  void nearby() { inEach(siblingsOf(here_.path(), own_->root, task()), false); }

  Listing<Counterpart> take() && { return std::move(found_); }

 private:
  const Task& task() const { return request_.task; }

  void add(const std::vector<Counterpart>& matches) {
    found_.insert(found_.end(), matches.begin(), matches.end());
  }

  // What was only found nearby may be anything, so it is passed over in silence where it does not fit.
  void inEach(std::vector<std::string> dumps, bool wasNamed) {
    if (dumps.size() > kMostCounterparts) {
      request_.warnOnce(
          fmt::format("only the first {} of {} ranks and runs were compared: name another with `in`",
                      kMostCounterparts, dumps.size()));
      dumps.resize(kMostCounterparts);
    }
    for (size_t at = 0; at < dumps.size() && stage_ != kNone; ++at) {
      try {
        const auto other = request_.workspace.folder(dumps[at], task());
        if (const StageId id = samePassIn(*other, *own_, stage_); id != kNone) {
          add(matchesIn(*other, id, wasNamed));
        } else if (wasNamed) {
          request_.warnOnce(fmt::format("{} has no stage {}: name one of its files instead",
                                        differingFolders(here_.path(), dumps[at]),
                                        own_->stages[stage_].name));
        }
      } catch (const Error&) {
        task().checkpoint();
        if (wasNamed) throw;
      }
    }
  }

  std::vector<Counterpart> matchesIn(const Folder& folder, StageId id, bool wasNamed) {
    const OpenStage there = request_.workspace.open(folder.stages[id], task());
    const StagePair stages(request_.workspace, task(), here_, there, Kinship::OtherRun);
    const bool isAnotherNetwork = stages.diff().removed.size() * 2 > here_.dump().nodeCount();
    if (isAnotherNetwork && !wasNamed) return {};
    request_.noteGaps(there);
    const std::string where = differingFolders(here_.path(), there.path());
    return stages.cross(Direction::Forward, [&](const Crossing& crossing) {
      std::vector<Counterpart> matches;
      for (const Match& match : crossOnce(crossing, node_, where, task()))
        matches.push_back({matchInfo(folder, id, there, match), where});
      return matches;
    });
  }

  Request& request_;
  OpenStage here_;
  NodeId node_;
  std::shared_ptr<const Folder> own_;
  StageId stage_;
  Listing<Counterpart> found_;
};

}  // namespace

Listing<Counterpart> query::elsewhere(Request& request, const ElsewhereArguments& arguments) {
  const Cursor cursor = request.cursor(arguments.at);
  const std::vector<NodeId> nodes = nodesToFollow(cursor);
  if (nodes.empty()) return {};
  if (nodes.size() > 1) request.warnOnce("the reference is ambiguous; this is the first candidate");
  CounterpartSearch search(request, cursor, nodes[0]);
  if (arguments.in) {
    search.inNamed(*arguments.in);
  } else {
    search.nearby();
  }
  return request.capped(std::move(search).take());
}

}  // namespace irnav
