#include "protocol/declare.h"
#include "queries/symptoms/compilations.h"
#include "queries/symptoms/overview.h"
#include "text/symptoms/phrases.h"

namespace irnav::wire {

template <>
Record fields<CompiledInput>() {
  return record<CompiledInput>(
      "input", "An argument of a compiled function",
      {{"name", &CompiledInput::name, "Its name, or `#` and its position", kAlways},
       {"type", &CompiledInput::element, "A tensor's element type"},
       {"shape", [](auto& it) { return parseShape(it.shape); }, "A tensor's shape"},
       {"value", &CompiledInput::value, "Any other argument, which is compiled in"}});
}

template <>
Record fields<InputDifference>() {
  return record<InputDifference>("changed input", "An argument that differs between two compilations",
                                 {{"from", &InputDifference::from, "What it was, if it was given"},
                                  {"to", &InputDifference::to, "What it is, if it is given"}});
}

template <>
Record fields<CompilationRow>() {
  return record<CompilationRow, Place>(
      "compilation", "One compilation, at the place of its entry graph",
      {{"compilation", &CompilationRow::compilation, "Its number, as in `stages`", kAlways},
       {"function", &CompilationRow::function, "What was compiled", kAlways},
       {"inputs", &CompilationRow::inputs, "The arguments that it was compiled for", kAlways},
       {"cause", causeOf, "Why it was compiled, in a phrase", kAlways},
       {"compared_with", &CompilationRow::comparedWith,
        "The earlier compilation of that function that differs least"},
       {"changes", &CompilationRow::changes, "The arguments in which they differ"},
       {"nodes", &CompilationRow::nodes, "The number of its nodes once types are known", kAlways}});
}

template <>
Record fields<DumpSummary>() {
  return record<DumpSummary>(
      "dumps", "The IR in a folder",
      {{"path", &DumpSummary::path, "Where it is", kAlways},
       {"stages", &DumpSummary::stages, "The number of stages", kAlways},
       {"bytes", &DumpSummary::bytes, "Their size", kAlways},
       {"ranks", &DumpSummary::ranks, "The number of processes", kAlways},
       {"compilations", &DumpSummary::compilations, "The number of compilations of the first", kAlways},
       {"kernel_graphs", &DumpSummary::kernelGraphs, "The number of its kernel graphs", kAlways},
       {"last", &DumpSummary::last, "Its last stage on the main track"},
       {"leftovers", &DumpSummary::leftovers, "How many stages an earlier run left", kAlways},
       {"runs", &DumpSummary::runs, "The dump folders, if there are several"}});
}

template <>
Record fields<FailureSummary>() {
  return record<FailureSummary, Place>(
      "failure", "An error, where it stands in a log or a dump",
      {{"message", &FailureSummary::message, "Its first line", kAlways},
       {"stale", &FailureSummary::stale, "It is of an earlier run", kAlways}});
}

template <>
Record fields<RepeatedCompilation>() {
  return record<RepeatedCompilation, Place>(
      "repeated compilation", "A function that was compiled more than twice",
      {{"function", &RepeatedCompilation::function, "Its name", kAlways},
       {"times", &RepeatedCompilation::times, "How often", kAlways}});
}

template <>
Record fields<PlanSummary>() {
  return record<PlanSummary, Place>("plan", "The memory plan with the highest peak",
                                    {{"peak", &PlanSummary::peak, "That peak, in bytes", kAlways},
                                     {"plans", &PlanSummary::plans, "How many plans there are", kAlways}});
}

template <>
Record fields<ProfileSummary>() {
  return record<ProfileSummary, Place>(
      "profile", "A profile, at the row of its slowest kernel",
      {{"kernels", &ProfileSummary::kernels, "The number of kernels", kAlways},
       {"microseconds", &ProfileSummary::microseconds, "Their time", kAlways},
       {"slowest", &ProfileSummary::slowest, "The full name of the slowest", kAlways},
       {"share", &ProfileSummary::shareOfSlowest, "Its share of the time, from 0 to 1", kAlways}});
}

template <>
Record fields<TensorDumpSummary>() {
  return record<TensorDumpSummary>(
      "tensor dump", "The values that a run saved",
      {{"path", &TensorDumpSummary::path, "The folder that holds its ranks", kAlways},
       {"ranks", &TensorDumpSummary::ranks, "The number of those", kAlways},
       {"steps", &TensorDumpSummary::steps, "The number of steps of the first", kAlways},
       {"statistics", &TensorDumpSummary::hasOnlyStatistics, "It has only a table of each tensor's range"}});
}

template <>
Record fields<NextCommand>() {
  return record<NextCommand>("next command", "A question worth asking",
                             {{"method", &NextCommand::method, "The method", kAlways},
                              {"command", &NextCommand::command, "The whole command, for a shell", kAlways},
                              {"purpose", &NextCommand::purpose, "What it tells", kAlways}});
}

template <>
Record fields<Overview>() {
  return record<Overview>(
      "overview", "What a folder holds and what looks wrong",
      {{"path", &Overview::path, "What was asked about", kAlways},
       {"dumps", &Overview::dumps, "Its IR"},
       {"plan", &Overview::plan, "Its memory plans"},
       {"profile", &Overview::profile, "Its profile"},
       {"tensors", &Overview::tensors, "Its tensor dumps"},
       {"logs", &Overview::logs, "Its logs, newest first"},
       {"failure", &Overview::failure, "The error that a run ended with"},
       {"nonfinite_loss", &Overview::nonfiniteLoss, "Where a log first reports a loss of NaN or infinity"},
       {"recompiled", &Overview::recompiled, "The functions that were compiled again and again"},
       {"next", [](auto& it) { return nextCommands(it, Page()); },
        "What to ask next, the most pressing first", kAlways}});
}

std::vector<Method> runMethods() {
  return {
      method("overview", query::overview, "What a run's folder holds, what looks wrong, and what to ask next",
             {{placeArgument("a run, or a folder or file in it", Argument::Type::Path), &PlaceArguments::at}},
             "`irnav RUN`, with no command, asks this"),
      method("compilations", query::compilations,
             "One line for each compilation, with the argument that changed",
             {{placeArgument("a run or a dump folder", Argument::Type::Path), &PlaceArguments::at}},
             "Of several ranks it takes the first")};
}

}  // namespace irnav::wire
