#include "protocol/declare.h"
#include "protocol/tensor_fields.h"
#include "queries/describe.h"
#include "queries/source.h"

namespace irnav::wire {

template <>
Record fields<PassedArgument>() {
  return record<PassedArgument, Operand>("passed argument", "What one call passes to a parameter",
                                         {{"via", &PassedArgument::via, "The call", kAlways}});
}

template <>
Record fields<Description>() {
  return record<Description, NodeInfo, CommunicationDetails>(
      "description", "Everything about one node",
      {{"debug_name", [](auto& it) { return it.statement.debugName; }, "Its debug name, as printed"},
       {"full_name", [](auto& it) { return it.statement.fullName; },
        "Its scope with the last part, such as `MatMul-op0`"},
       {"operands", &Description::operands, "Its operands", kAlways},
       {"attributes", [](auto& it) { return attributeMap(it.statement.attributes); },
        "A map from the name of each attribute to its text", kAlways},
       {"strategy", [](auto& it) { return it.statement.strategy; }, "How its inputs are split over devices"},
       {"frames", &Description::frames, "Its call stack, innermost first", kAlways},
       {"sources", &Description::sources,
        "All its lines, if it has several: it is fused, merged or called from several places"},
       {"cells", &Description::cells, "All its Cells, if it has several"},
       {"serves", &Description::serves, "The node that it was inserted for, whose line and Cell it has"},
       {"forward", &Description::forward, "The forward nodes that it is a gradient of"},
       {"gradients", &Description::gradients, "Its gradient nodes"},
       {"candidates", &Description::candidates,
        "All that an ambiguous name may mean. The first is described"},
       {"arguments", &Description::arguments, "What the calls pass to a parameter"},
       {"parameters", &Description::parameters, "The parameters of a graph"},
       {"nodes", &Description::nodes, "The number of nodes in a graph"},
       {"returns", &Description::returns, "The result of a graph"},
       {"values", [](auto& it) { return it.run.values; },
        "The range of its first result in the last step that dumped it, if the run has a tensor dump"},
       {"bytes", [](auto& it) { return it.run.bytes; },
        "The size of a kernel's results, if the run has a memory plan"},
       {"alive_at_peak", [](auto& it) { return it.run.aliveAtPeak; }, "They are alive at that plan's peak"},
       {"microseconds", [](auto& it) { return it.run.microseconds; },
        "All a kernel's calls together, if the run has a profile"},
       {"uses", &Description::uses, "How often it is used in this stage", kAlways},
       {"notes", [](auto& it) { return notesOn(it.statement); },
        "Sentences that explain its shapes, layouts and constants", kAlways}});
}

std::vector<Method> describingMethods() {
  return {
      method("describe", query::describe,
             "Everything about one node: operands, shapes, formats, attributes, source",
             {{kPosition, &DescribeArguments::at},
              {"brief", &DescribeArguments::brief, "short text, as for a hover"},
              {kSourceMap, &DescribeArguments::map}},
             "Between statements it is an empty list"),
      method("source", query::source, "The source lines that a node came from, innermost first",
             {{kPosition, &SourceArguments::at},
              {kSourceMap, &SourceArguments::map},
              {"all", &SourceArguments::all, "every stack of a node that has several"}}),
  };
}

}  // namespace irnav::wire
