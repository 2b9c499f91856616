#include "protocol/declare.h"
#include "queries/find.h"
#include "queries/ops.h"
#include "queries/scopes.h"

namespace irnav::wire {

namespace {

// Reads a member of the stage that a count is of, if there is one.
template <typename Member, typename Owner>
auto ofCountedStage(Member Owner::* member) {
  return [member](const OpCount& row) { return row.stage ? &((*row.stage).*member) : nullptr; };
}

}  // namespace

template <>
Record fields<FoundNode>() {
  return record<FoundNode, ChangingNode>(
      "found node", "A node that meets every condition",
      {{"full_name", &FoundNode::fullName, "Its scope with the last part, such as `MatMul-op0`"},
       {"attributes", [](auto& it) { return it.attributes.empty() ? Value() : attributeMap(it.attributes); },
        "A map from each attribute that was asked about to its text"},
       {"chain", &FoundNode::chain, "The conversions in a row that it ends, if there are several"},
       {"stage", &FoundNode::stage, "The name of its stage, if several were searched"}});
}

template <>
Record fields<OpCount>() {
  return record<OpCount>(
      "count", "How often one operator or dialect occurs",
      {{"op", [](auto& it) { return it.isDialect || it.source ? nullptr : &it.name; }, "The operator"},
       {"dialect", [](auto& it) { return it.isDialect ? &it.name : nullptr; },
        "The dialect, in place of `op`"},
       {"count", &OpCount::count, "The number of nodes", kAlways},
       {"scope", &OpCount::scope, "The scope, when counting by scope"},
       {"source", &OpCount::source, "The line, in place of `op`, when counting by source"},
       {"ops", &OpCount::ops, "The operators of that line, the most frequent first"},
       {"copies", &OpCount::copies,
        "How often one call on that line is there, if more than twice: a loop was unrolled"},
       {"path", ofCountedStage(&Place::path), "The file of the stage, if there are several stages"},
       {"line", ofCountedStage(&Place::line), "The first line of that stage"},
       {"stage", ofCountedStage(&StageInfo::name), "Its name"},
       {"track", ofCountedStage(&CountedStage::track), "A number that the stages of one track share"},
       {"part", ofCountedStage(&CountedStage::part), "The function, if the stage shows only one"}});
}

template <>
Record fields<ScopeRow>() {
  return record<ScopeRow, Location>(
      "scope", "A scope, at the place of its first node",
      {{"name", &ScopeRow::text, "Its own name", kAlways},
       {"scope", &ScopeRow::scope, "Its whole path", kAlways},
       {"depth", &ScopeRow::depth, "Its level, from 1", kAlways},
       {"nodes", &ScopeRow::nodes, "The number of operations in and below it", kAlways},
       {"own", &ScopeRow::own, "The number directly in it", kAlways},
       {"weights", &ScopeRow::weights, "Its weights, and those of the scopes folded into it", kAlways}});
}

std::vector<Method> searchMethods() {
  constexpr Argument kStages = placeArgument("a dump, or a folder for all its stages");
  return {
      folding(method(
          "find", query::find, "Nodes by operator, Cell, scope, source, attribute, shape or kernel name",
          {{kStages, &FindArguments::at},
           {"op", &FindArguments::ops,
            "operators, such as Cast,TransData or 'Conv*'; lower case ignores case"},
           {"scope", &FindArguments::scope, "any part of the scope"},
           {"source", &FindArguments::source, "FILE[:LINE[:COL]] of the compiled program"},
           {"text", &FindArguments::text, "a part of a quoted source line, such as ops.matmul"},
           {"cell", &FindArguments::cell,
            "a Cell with those below it, such as layers.1.attn or 'layers.*.attn'"},
           {"attribute", &FindArguments::attributes, "KEY or KEY=VALUE; the answer shows its value"},
           {"without", &FindArguments::without, "KEY or KEY=VALUE of an attribute that the node must lack"},
           {"shape", &FindArguments::shape, "the result's logical or device shape"},
           {"name", &FindArguments::name,
            "a kernel (Default/Sub-op0, Default_Sub-op0), weight, node or graph"},
           {"type", &FindArguments::type, "the element type, such as Float16"},
           {"format", &FindArguments::format, "the device format, such as NC1HWC0"},
           {"all_stages", &FindArguments::allStages, "search every stage of the file's folder"},
           {kLimit, &FindArguments::limit}})),
      folding(method("ops", query::ops,
                     "Count operators, by scope, line or dialect, in one stage or from stage to stage",
                     {{kStages, &OpsArguments::at},
                      {"by", &OpsArguments::by, "op (the default), scope, source or dialect"},
                      {kLimit, &OpsArguments::limit}},
                     "The most frequent come first")),
      folding(method("scopes", query::scopes, "The tree of Cells, with node counts and weights",
                     {{kStage, &ScopesArguments::at},
                      {"depth", &ScopesArguments::depth, "fold what lies deeper"},
                      {kLimit, &ScopesArguments::limit}},
                     "The tree is listed depth first")),
  };
}

}  // namespace irnav::wire
