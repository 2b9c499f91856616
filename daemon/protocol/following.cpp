#include "protocol/declare.h"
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
      method("history", query::history,
             "Where a node first appears, each stage that changes it, and where it ends",
             {{kPosition, &PlaceArguments::at}}),
  };
}

}  // namespace irnav::wire
