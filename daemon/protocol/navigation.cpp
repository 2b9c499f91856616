#include "protocol/declare.h"
#include "queries/definition.h"
#include "queries/index.h"
#include "queries/references.h"

namespace irnav::wire {

template <>
Record fields<NameUse>() {
  return record<NameUse, Location>(
      "use", "A place where a name is used",
      {{"ambiguous", &NameUse::ambiguous, "The name may mean another node there"},
       {"stage", &NameUse::stage, "The name of the stage, with `all_stages`"}});
}

template <>
Record fields<IndexSummary>() {
  return record<IndexSummary>("index summary", "What a folder holds. Equal files are all counted",
                              {{"files", &IndexSummary::files, "The number of dumps", kAlways},
                               {"bytes", &IndexSummary::bytes, "Their size", kAlways},
                               {"nodes", &IndexSummary::nodes, "The number of operations in them", kAlways},
                               {"warnings", &IndexSummary::warnings, "What could not be read", kAlways}});
}

template <>
Record fields<CheckReport>() {
  return record<CheckReport>(
      "check report", "What irnav did not understand",
      {{"files", &CheckReport::files, "The number of dumps", kAlways},
       {"unparsed", &CheckReport::unparsed, "The lines that it had to skip", kAlways},
       {"unresolved", &CheckReport::unresolved, "The names that have no definition", kAlways},
       {"warnings", &CheckReport::warnings, "What could not be read", kAlways}});
}

std::vector<Method> navigationMethods() {
  return {
      method("definition", query::definition, "Where the name at a position is defined",
             {{kPosition, &PlaceArguments::at}},
             "It has all candidates when the dump is ambiguous, and none when the dump lacks the definition"),
      folding(method("references", query::references, "Who uses a node, parameter or graph",
                     {{kPosition, &ReferencesArguments::at},
                      {"all_stages", &ReferencesArguments::allStages, "in every stage that differs"}})),
  };
}

std::vector<Method> folderMethods() {
  const Binding<PlaceArguments> path = {placeArgument("a dump folder, or one file", Argument::Type::Path),
                                        &PlaceArguments::at};
  return {
      method("index", query::index, "Read every dump in a folder and resolve its references", {path}, {},
             Task::Priority::Background),
      folding(method("check", query::check,
                     "List the lines that were not understood and the references that have no definition",
                     {path}, {}, Task::Priority::Background)),
  };
}

}  // namespace irnav::wire
