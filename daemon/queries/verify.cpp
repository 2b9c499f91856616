#include "queries/verify.h"

#include <set>
#include <unordered_map>

#include "queries/common/nodes.h"
#include "queries/common/ranks.h"
#include "queries/common/shape_rules.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav {
namespace {

void addCoverage(const Dump& dump, const Semantics& semantics, const Inference& inference, Verdict& verdict) {
  const Coverage coverage = coverageOf(dump, semantics, inference);
  verdict.checked += coverage.checked;
  verdict.undecided += coverage.undecided;
  for (const NodeId node : coverage.withoutRule) ++verdict.withoutRule[std::string(dump.op(node).text())];
}

Verdict verifyStage(Request& request, const OpenStage& stage) {
  const Semantics& semantics = requireSemantics(stage);
  const Inference& inference = stage.inference();
  warnIfIncomplete(request, stage.path(), inference.complete);
  Verdict verdict;
  addCoverage(stage.dump(), semantics, inference, verdict);
  for (const ShapeFault& fault : faultsIn(stage.program(), semantics, inference, request.task)) {
    if (verdict.admits(limits::kResultItems)) verdict.push_back(findingOf(stage, fault));
  }
  return verdict;
}

// What is kept of one rank. Its traits and shapes are not, so a job of any size fits in memory.
struct RankCheck {
  struct Fault {
    StageId stage = kNone;
    ShapeFault fault;
    Hash likeness = 0;  // It is equal for the same fault on another rank.
  };
  std::vector<Fault> faults;
  Traffic traffic;
  Verdict counts;
  std::map<StageId, ContentId> contents;
  std::vector<StageId> incomplete;
};

Hash likenessOf(const Program& program, const Inference& inference, const ShapeFault& fault) {
  const auto stacks = program.traits.stacksOf(fault.node);
  Hash hash = mix(program.dump.op(fault.node).hash(), program.traits.nodes[fault.node].scope.hash(),
                  stacks.empty() ? inference.order[fault.node] : stacks[0].place);
  const auto* misfit = std::get_if<Misfit>(&fault.problem);
  for (const int64_t size :
       misfit != nullptr ? misfit->left + misfit->right : std::get<WrongSlice>(fault.problem).actual)
    hash = mix(hash, size);
  return hash;
}

class FolderVerifier {
 public:
  FolderVerifier(Request& request, const std::string& path)
      : request_(request), folder_(request.folder(path)) {}

  Verdict run() && {
    const std::vector<RankDump> dumps = rankDumpsOf(*folder_);
    if (dumps.empty()) return verifyStage(request_, request_.open(folder_->stages.back()));
    for (auto first = dumps.begin(); first != dumps.end();) {
      const auto end = std::find_if(first + 1, dumps.end(), [&](const RankDump& each) {
        return each.job != first->job || !first->rank;
      });
      verifyJob({first, end});
      first = end;
    }
    return std::move(verdict_);
  }

 private:
  const std::string& nameOf(StageId stage) const { return folder_->stages[stage].name; }

  // Ranks are compared in the latest stage that all of them reached. File numbers differ, so this goes by
  // name.
  std::string latestCommonStage(std::span<const RankDump> job) const {
    std::map<std::string_view, size_t> reached;
    for (const RankDump& rank : job) {
      std::set<std::string_view> names;
      for (const StageId stage : rank.compilations.back()->stages) names.insert(nameOf(stage));
      for (const std::string_view name : names) ++reached[name];
    }
    const std::vector<StageId>& stages = job[0].compilations.back()->stages;
    const auto latest = std::find_if(stages.rbegin(), stages.rend(),
                                     [&](StageId stage) { return reached[nameOf(stage)] == job.size(); });
    return latest == stages.rend() ? "" : nameOf(*latest);
  }

  // Returns whether the stage has a fault.
  bool checkStage(StageId id, bool seeksFaults, bool notesTraffic, RankCheck& check) const {
    const OpenStage stage = request_.open(folder_->stages[id]);
    if (!stage.reader().hasShapeRules()) throwNoShapeRules(stage);
    const Traits traits = stage.transientTraits();
    const Program program = {stage.dump(), traits};
    const Semantics semantics = stage.reader().readSemantics(program, request_.task);
    const Inference inference = inferShapes(program, semantics, request_.task);
    check.contents[id] = stage.contentId();
    if (!inference.complete) check.incomplete.push_back(id);
    if (notesTraffic) check.traffic.addStage(id, program, semantics, inference);
    if (!seeksFaults) return false;
    check.counts.stageNames.push_back(nameOf(id));
    addCoverage(program.dump, semantics, inference, check.counts);
    const std::vector<ShapeFault> faults = faultsIn(program, semantics, inference, request_.task);
    for (const ShapeFault& fault : faults)
      check.faults.push_back({id, fault, likenessOf(program, inference, fault)});
    return !faults.empty();
  }

  // A compilation is checked where it has just been cut, and where it ends. The second repeats the faults of
  // the first.
  void checkRank(const RankDump& rank, const std::optional<std::string>& common, RankCheck& check) const {
    check.traffic.rank = rank.rank.value_or(0);
    for (const Track* compilation : rank.compilations) {
      const std::vector<StageId>& stages = compilation->stages;
      const auto named =
          std::find_if(stages.rbegin(), stages.rend(), [&](StageId id) { return nameOf(id) == common; });
      const bool isLast = compilation == rank.compilations.back();
      const StageId compared = !common                  ? kNone
                               : !isLast                ? stages.back()
                               : named == stages.rend() ? kNone
                                                        : *named;
      const StageId cut = cutStageOf(*folder_, *compilation);
      bool faulty = false;
      for (const StageId id : std::set{cut, stages.back(), compared}) {
        const bool seeksFaults = !faulty && (id == cut || id == stages.back());
        if (id != kNone && (seeksFaults || id == compared))
          faulty = checkStage(id, seeksFaults, id == compared, check) || faulty;
      }
    }
  }

  void verifyJob(std::span<const RankDump> job) {
    const auto common = job.size() > 1 ? std::optional(latestCommonStage(job)) : std::nullopt;
    std::vector<RankCheck> checks(job.size());
    parallelFor(
        job.size(), request_.task, [&](size_t at) { checkRank(job[at], common, checks[at]); },
        "checking ranks");
    verdict_.ranks += job.size();
    std::unordered_map<Hash, size_t> listed;
    for (const RankCheck& check : checks) {
      addCounts(check);
      for (const auto& [stage, fault, likeness] : check.faults) {
        if (!listed.contains(likeness) && !verdict_.admits(limits::kResultItems)) continue;
        const auto [place, isNew] = listed.try_emplace(likeness, verdict_.size());
        if (isNew) verdict_.push_back(findingOf(reopen(stage, check), fault));
        std::vector<int64_t>& ranks = verdict_[place->second].ranks;
        if (common && (ranks.empty() || ranks.back() != check.traffic.rank))
          ranks.push_back(check.traffic.rank);
      }
    }
    if (common) compareRanks(checks);
  }

  void addCounts(const RankCheck& check) {
    verdict_.checked += check.counts.checked;
    verdict_.undecided += check.counts.undecided;
    verdict_.collectives += check.traffic.steps.size();
    for (const auto& [op, count] : check.counts.withoutRule) verdict_.withoutRule[op] += count;
    for (const std::string& name : check.counts.stageNames) {
      if (std::ranges::count(verdict_.stageNames, name) == 0) verdict_.stageNames.push_back(name);
    }
    for (const StageId stage : check.incomplete)
      warnIfIncomplete(request_, folder_->stages[stage].path, false);
  }

  OpenStage reopen(StageId id, const RankCheck& check) const {
    OpenStage stage = request_.open(folder_->stages[id]);
    if (stage.contentId() != check.contents.at(id))
      throw FileChanged(stage.path() + " keeps changing while it is being read");
    return stage;
  }

  void compareRanks(std::vector<RankCheck>& checks) {
    std::vector<Traffic> traffic;
    traffic.reserve(checks.size());
    for (RankCheck& check : checks) traffic.push_back(std::move(check.traffic));
    const auto sideOf = [&](const RankFault::Side& side) {
      const Traffic& own = traffic[side.rank];
      MeetingSide made = {side.alike, own.rank};
      if (!side.step) return made;
      const Traffic::Step& step = own.steps[*side.step];
      made.node = fullNode(reopen(step.stage, checks[side.rank]), step.node);
      made.message = own.messageAt(*side.step);
      return made;
    };
    for (const RankFault& fault : faultsBetween(traffic, request_.task)) {
      // A wrong shape on one rank spreads to what it sends.
      const bool follows = fault.kind == RankFault::Kind::Shape && !(checks[fault.own.rank].faults.empty() &&
                                                                     checks[fault.other.rank].faults.empty());
      if (follows || !verdict_.admits(limits::kResultItems)) continue;
      MeetingProblem problem = {fault.kind, sideOf(fault.own), sideOf(fault.other),
                                {},         fault.position,    fault.moreGroups};
      problem.group = traffic[fault.own.rank].groups[problem.own.message.group];
      verdict_.push_back({problem.own.node.value_or(NodeInfo()), problem, problem.own.ranks});
    }
  }

  Request& request_;
  std::shared_ptr<const Folder> folder_;
  Verdict verdict_;
};

}  // namespace

Finding findingOf(const OpenStage& stage, const ShapeFault& fault) {
  if (const auto* misfit = std::get_if<Misfit>(&fault.problem)) return {fullNode(stage, fault.node), *misfit};
  SliceProblem slice = {std::get<WrongSlice>(fault.problem)};
  if (slice.reader != kNone) slice.user = fullNode(stage, slice.reader);
  return {fullNode(stage, fault.node), std::move(slice)};
}

Verdict query::verify(Request& request, const PlaceArguments& arguments) {
  Verdict verdict = isFolder(arguments.at.path) ? FolderVerifier(request, arguments.at.path).run()
                                                : verifyStage(request, request.open(arguments.at));
  request.warnIfCut(verdict);
  return verdict;
}

}  // namespace irnav
