#include "protocol/declare.h"
#include "queries/diff.h"
#include "queries/step.h"

namespace irnav::wire {

template <>
Record fields<ChangeCounts>() {
  return record<ChangeCounts>(
      "change counts", "How two stages differ",
      {{"changed", &ChangeCounts::changed, "Whether they differ. The first stage of a run counts as changed"},
       {"added", &ChangeCounts::added, "The number of nodes that were added"},
       {"removed", &ChangeCounts::removed, "The number that were removed"},
       {"modified", &ChangeCounts::modified, "The number that were changed"}});
}

template <>
Record fields<StageRow>() {
  return record<StageRow, StageInfo, ChangeCounts>(
      "stage row", "A stage, compared with the one before it on its track",
      {{"compilation", &StageRow::compilation, "Which compilation of its rank it is in, from 0", kAlways},
       {"track", &StageRow::track, "The name of its track, such as `main` or `kernel_graph0`", kAlways},
       {"kind", &StageRow::kind, "The kind of that track: `main`, `branch` or `side`", kAlways},
       {"rank", &StageRow::rank, "The folder of its rank"},
       {"stale", &StageRow::stale, "It was left by an earlier run"},
       {"view", &StageRow::view, "It is another view of a stage, on which stepping never lands"},
       {"failure", &StageRow::mishap, "What went wrong in its pass, or right after it"},
       {"nodes", &StageRow::nodes, "The number of its operations"}});
}

template <>
Record fields<ChangedNode>() {
  return record<ChangedNode>(
      "changed node", "A node that is in both stages but differs",
      {{"from", &ChangedNode::from, "The node in the first stage", kAlways},
       {"to", &ChangedNode::to, "The node in the second", kAlways},
       {"what", [](auto& it) { return namesOf(it.what); }, "The respects in which it changed", kAlways},
       {"details", [](auto& it) { return spellOut(it.details); }, "The changes in words", kAlways}});
}

template <>
Record fields<StageDiff>() {
  return record<StageDiff>(
      "stage diff", "What differs between two stages",
      {{"from", &StageDiff::from, "The first stage", kAlways},
       {"to", &StageDiff::to, "The second stage", kAlways},
       {"summary", summaryOf, "The counts by operator, such as `+18 Cast, -2 Load`", kAlways},
       {"added", &StageDiff::added, "The nodes that only the second has", kAlways},
       {"removed", &StageDiff::removed, "The nodes that only the first has", kAlways},
       {"changed", &StageDiff::changed, "The nodes that differ", kAlways},
       {"pairs", &StageDiff::pairs, "With `pairs`, the line and column at both ends of each link"},
       {"name", &StageDiff::name, "The name of the stage, in a diff of two runs"}});
}

template <>
Record fields<ComparedStage>() {
  return record<ComparedStage, ChangeCounts>(
      "compared stage", "A stage that both runs have",
      {{"name", [](auto& it) { return it.from.name; }, "Its name", kAlways},
       {"from", &ComparedStage::from, "The stage in the first run", kAlways},
       {"to", &ComparedStage::to, "The stage in the second", kAlways},
       {"rank", &ComparedStage::rank, "The folder of its rank"}});
}

template <>
Record fields<UnequalRank>() {
  return record<UnequalRank>(
      "unequal rank", "A rank for which one run has stages that the other lacks",
      {{"rank", &UnequalRank::rank, "Its folder", kAlways},
       {"from", [](auto& it) { return it.common + it.onlyFrom.size(); }, "How many stages the first run has",
        kAlways},
       {"to", [](auto& it) { return it.common + it.onlyTo.size(); }, "How many the second has", kAlways}});
}

template <>
Record fields<RunDiff>() {
  return record<RunDiff>(
      "run diff", "What differs between two runs",
      {{"first_difference", &RunDiff::firstDifference, "The first stage that differs, or null", kAlways},
       {"last", &RunDiff::last, "The stage that ends the run", kAlways},
       {"stages", &RunDiff::stages, "Every stage that both have", kAlways},
       {"only_from", &RunDiff::onlyFrom, "The stages that only the first has", kAlways},
       {"only_to", &RunDiff::onlyTo, "The stages that only the second has", kAlways},
       {"ranks", &RunDiff::ranks, "The ranks that are missing or short in one run"},
       {"added", &RunDiff::added, "For two logs, the nodes that the first difference adds"},
       {"removed", &RunDiff::removed, "For two logs, those that it removes"},
       {"changed", &RunDiff::changed, "For two logs, those that it changes"}});
}

std::vector<Method> stageMethods() {
  return {
      folding(method(
          "stages", query::stages,
          "The stages of a folder in order, with their node counts and what each changed",
          {{placeArgument("a dump folder, or a file in it", Argument::Type::Path), &StagesArguments::at},
           {"changed", &StagesArguments::changed, "leave out the stages that change nothing"},
           {"ends", &StagesArguments::ends, "with `changed`, keep the last stage of each track too"},
           {"quick", &StagesArguments::quick, "only list them, without reading or comparing any"}})),
      method("stage_before", query::stageBefore,
             "The nearest earlier stage that differs, to compare a stage with",
             {{placeArgument("a dump; in a log, the stage at that line"), &PlaceArguments::at}},
             "It has one stage, or none"),
      folding(method(
          "diff", query::diff, "What differs between two stages, or two runs, whatever the numbering",
          {{"from", &DiffArguments::from, "a stage, a dump folder, or a whole log",
            Argument::Need::Positional},
           {"to", &DiffArguments::to, "another of the same kind", Argument::Need::Positional},
           {"pairs", &DiffArguments::pairs, "also give the line and column of every node in both stages"}})),
  };
}

}  // namespace irnav::wire
