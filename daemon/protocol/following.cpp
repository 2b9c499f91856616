#include "protocol/declare.h"
#include "queries/elsewhere.h"
#include "queries/failed_pass.h"
#include "queries/follow.h"
#include "queries/history.h"
#include "queries/step.h"

namespace irnav::wire {

template <>
Record fields<MatchInfo>() {
  return record<MatchInfo, NodeInfo>(
      "match", "What a node is in another stage, as [following.md](following.md) explains",
      {{"relation", [](auto& it) { return it.match.relation; },
        "`same`, `changed`, `split`, `merged`, `replaced`, `candidate`, `new` or `gone`", kAlways},
       {"evidence", [](auto& it) { return evidenceFor(it.match); }, "Why irnav believes it", kAlways},
       {"stage", [](auto& it) { return it.stage.name; }, "The name of its stage", kAlways},
       {"stage_line", [](auto& it) { return it.stage.line; }, "The first line of that stage", kAlways},
       {"what", [](auto& it) { return namesOf(it.match.what); }, "The respects in which it changed"},
       {"details", [](auto& it) { return detailsOf(it.match); },
        "The changes in words, if one step made them all"},
       {"gone_in", &MatchInfo::goneIn, "The stage that lost the node"}});
}

template <>
Record fields<HistoryRow>() {
  return record<HistoryRow, MatchInfo>(
      "history row", "A stage in which a node appears, changes or ends",
      {{"others", &HistoryRow::others, "The further copies, where it was split"},
       {"gradients", &HistoryRow::gradients, "Its gradient nodes in that stage"},
       {"forward", &HistoryRow::forward, "The forward nodes that it is a gradient of"}});
}

template <>
Record fields<FailedPass>() {
  return record<FailedPass, Mishap>(
      "failed pass", "A pass that failed or crashed",
      {{"stage", &FailedPass::stage, "The dump of what it left, or else the last before it", kAlways},
       {"history", &FailedPass::history, "The history of the blamed operation, up to that stage"}});
}

template <>
Record fields<Counterpart>() {
  return record<Counterpart, MatchInfo>(
      "counterpart", "What a node is on another rank or in another run",
      {{"where", &Counterpart::where, "The folders in which its path differs, such as `rank_1`", kAlways}});
}

std::vector<Method> followingMethods() {
  const std::vector<Binding<StepArguments>> stepping = {
      {kPosition, &StepArguments::at},
      {"adjacent", &StepArguments::adjacent, "go to the very next stage, even if it is equal"}};
  return {
      method("follow", query::follow, "Where a node is in an earlier or later stage",
             {{kPosition, &FollowArguments::at},
              {"to", &FollowArguments::to, "the stage to look in", Argument::Need::Required}}),
      method("next_stage", query::nextStage, "Where a node is in the next stage that differs", stepping,
             "It is empty after the last stage"),
      method("previous_stage", query::previousStage, "Where a node is in the previous stage that differs",
             stepping, "Of several equal stages it is in the first. It is empty before the first stage"),
      method("next_change", query::nextChange, "The next stage that changes a node, or loses it",
             {{kPosition, &PlaceArguments::at}}, "It is empty if no later stage does"),
      method("previous_change", query::previousChange,
             "The nearest earlier stage that changed a node, or made it", {{kPosition, &PlaceArguments::at}},
             "It is empty in the stage that made the node"),
      method("elsewhere", query::elsewhere, "Where a node is in the same stage of other ranks and runs",
             {{kPosition, &ElsewhereArguments::at},
              {{"in", Argument::Type::Path, "a run, a rank or a dump; by default, those beside this one"},
               &ElsewhereArguments::in}}),
      method("history", query::history,
             "Where a node first appears, each stage that changes it, and where it ends",
             {{kPosition, &PlaceArguments::at}}),
  };
}

}  // namespace irnav::wire
