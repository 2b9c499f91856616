#include "protocol/declare.h"
#include "queries/calls.h"
#include "queries/explain.h"
#include "queries/trace.h"
#include "text/findings.h"

namespace irnav::wire {

template <>
Record fields<FlowStep>() {
  return record<FlowStep, ChangingNode>(
      "step", "A node that a value passes through",
      {{"depth", &FlowStep::depth, "How many steps it is from the start", kAlways},
       {"via", &FlowStep::via, "The call that passed the value between two graphs"},
       {"assumed", &FlowStep::assumed,
        "The link runs through a graph that the dump lacks, and rests on types"},
       {"more", &FlowStep::more, "More lies beyond the depth that was asked for"},
       {"also", &FlowStep::also, "The lines of further neighbours, which were reached another way first"},
       {"omitted", &FlowStep::skipped, "How many steps of a long chain are left out after this one"}});
}

template <>
Record fields<TraceRow>() {
  return record<TraceRow, FlowStep>(
      "trace row", "A step of a trace",
      {{"parent", &TraceRow::parent, "The index of the row that it was reached from"},
       {"start", &TraceRow::start, "The node that the trace started from, on the first row reached from it"},
       {"route", &TraceRow::route, "With `dim` or `shape`, the steps from the start to this node"},
       {"others", &TraceRow::others, "With `dim` or `shape`, the origins on other paths"}});
}

template <>
Record fields<UpstreamStep>() {
  return record<UpstreamStep, FlowStep>(
      "upstream step", "A node on the line along which a tensor came to a failure",
      {{"first_iteration", &UpstreamStep::firstIteration, "Its types are those of a loop's first iteration"},
       {"loop_variable", &UpstreamStep::loopVariable, "It is a variable of a loop"},
       {"starts_loop", &UpstreamStep::startsLoop, "It is the value that the loop started from"},
       {"one_of", &UpstreamStep::oneOf, "It is one of this many equally likely items of a tuple"},
       {"constant_at", &UpstreamStep::constantAt, "The call that passes a constant to this parameter"},
       {"argument_unknown", &UpstreamStep::argumentUnknown, "The dump does not show what was passed to it"},
       {"in_loop", &UpstreamStep::inLoop, "It made the tensor in a later iteration than the dump shows"},
       {"earlier_iteration", &UpstreamStep::earlierIteration, "It made the tensor in an earlier iteration"}});
}

template <>
Record fields<TracedOperand>() {
  return record<TracedOperand, Operand>(
      "traced operand", "An operand of a failing node, with where it came from",
      {{"upstream", &TracedOperand::upstream, "The line along which a tensor came, nearest first"},
       {"origin", &TracedOperand::origin,
        "The step that gave a tensor its shape and type, or that made any other value"},
       {"elements", &TracedOperand::elements,
        "The items of a tuple or a list of tensors, or the keyword arguments that it holds"},
       {"read_from", &TracedOperand::readFrom, "The tensor that an operand such as `x.shape` was read from"},
       {"attribute", &TracedOperand::attribute, "On that tensor, the name of what was read"},
       {"keyword", &TracedOperand::keyword, "The name of a keyword argument"},
       {"literal", &TracedOperand::literal, "The constant that it is, as the program writes it"},
       {"untraced", &TracedOperand::untraced, "It was not traced, because there are too many"}});
}

template <>
Record fields<TracedInputs>() {
  return record<TracedInputs>("inputs", "What a failing node was given",
                              {{"receiver", &TracedInputs::receiver, "The tensor whose method was called"},
                               {"operands", &TracedInputs::operands, "The operands", kAlways},
                               {"first_iteration", &TracedInputs::firstIteration,
                                "A later iteration of a loop failed, and the types are those of the first"}});
}

template <>
Record fields<StackStep>() {
  return record<StackStep, NodeInfo>(
      "stack step", "A node that the compiler was evaluating",
      {{"depth", &StackStep::depth, "Its number on the stack"},
       {"library", &StackStep::library,
        "It is in a library, and `source` is the user's call that led there"}});
}

template <>
Record fields<EnclosingStep>() {
  return record<EnclosingStep, StackStep, TracedInputs>(
      "enclosing step", "The operator or call inside which a failure lies", {});
}

template <>
Record fields<BranchResult>() {
  return record<BranchResult, NodeInfo>(
      "branch result", "The Return of one branch of a conditional",
      {{"when", &BranchResult::when, "The condition under which the branch is taken"},
       {"value", &BranchResult::value, "What it returns", kAlways}});
}

template <>
Record fields<Repeat>() {
  return record<Repeat>("repeat", "Steps of the stack that come again and again, as in a recursion",
                        {{"first", &Repeat::first, "The index of the first step", kAlways},
                         {"length", &Repeat::length, "How many steps make one turn", kAlways},
                         {"times", &Repeat::times, "How many turns there are", kAlways}});
}

template <>
Record fields<Suspect>() {
  const auto rule = [](const Suspect& node) { return std::string(node.fault ? ruleOf(*node.fault) : ""); };
  const auto message = [](const Suspect& node) { return node.fault ? messageOf(*node.fault) : ""; };
  return record<Suspect, NodeInfo>("suspect", "A node that may be the cause of a failure",
                                   {{"rule", rule, "The rule that it breaks, as in `verify`"},
                                    {"message", message, "What is wrong with it"}});
}

template <>
Record fields<RefusedStrategy>() {
  return record<RefusedStrategy>(
      "refusal", "An operator whose strategy the compiler would not take",
      {{"name", &RefusedStrategy::name, "What the log calls it, such as `MatMulInfo33`"},
       {"op", &RefusedStrategy::op, "The operator", kAlways},
       {"strategy", &RefusedStrategy::strategy, "Into how many parts each axis of each operand is cut"}});
}

template <>
Record fields<FailedPass>();  // It is in following.cpp, beside the rows of a history.

template <>
Record fields<Explanation>() {
  return record<Explanation, TracedInputs>(
      "explanation", "Why a run failed",
      {{"path", &Explanation::path, "The file that was read", kAlways},
       {"message", &Explanation::message, "The compiler's error text", kAlways},
       {"node", &Explanation::node, "The node that failed, or null", kAlways},
       {"stack", &Explanation::stack, "The whole evaluation stack, outermost first", kAlways},
       {"source", &Explanation::source,
        "The innermost line of the user's code, else the innermost line, else null", kAlways},
       {"called_from", &Explanation::calledFrom,
        "The user's call on the stack, where the nodes name another line or a log names none"},
       {"node_source", &Explanation::nodeSource,
        "That other line, which belongs to another use of the same code"},
       {"cycle", &Explanation::isCycle,
        "A pass made a cycle. `stack` is then the cycle, and `node` closes it"},
       {"candidates", &Explanation::candidates,
        "The operators that first went wrong, if not the failing one; or, with no `node`, all that fit the "
        "log"},
       {"stale", &Explanation::stale, "The failure is from an earlier run than the rest of its folder",
        kAlways},
       {"operator", [](auto& it) { return it.kernel ? &it.kernel->op : nullptr; },
        "The operator whose kernel failed while it ran"},
       {"refused", &Explanation::refused, "The strategy that a parallel compilation refused"},
       {"pass", &Explanation::pass, "The pass that failed or crashed"},
       {"log", &Explanation::log, "Where the error stands in the log that was read"},
       {"traceback", &Explanation::traceback, "The log's traceback, innermost first, if there is no dump"},
       {"missing_dump", &Explanation::missingDump, "The dump that the log refers to, if it was not found"},
       {"raised_in", &Explanation::raisedIn, "Where in the compiler the error was raised"},
       {"branches", &Explanation::branches, "The results that could not be joined"},
       {"within", &Explanation::within, "The operator or call whose implementation failed"},
       {"repeats", &Explanation::repeats, "The parts of the stack that repeat"}});
}

template <>
Record fields<GraphInfo>() {
  return record<GraphInfo, NodeInfo>(
      "graph", "A graph",
      {{"role", &GraphInfo::role,
        "`loop head`, `loop body`, `loop exit`, `then`, `else`, `after`, `forward`, `backward`, or `not "
        "printed` for a callee that the dump only names"}});
}

template <>
Record fields<CallEntry>() {
  return record<CallEntry, GraphInfo>(
      "call", "A graph at the other end of a call",
      {{"site", &CallEntry::site, "The statement that calls it or hands it on", kAlways},
       {"called", &CallEntry::called, "Whether it is called there, and not only passed on", kAlways},
       {"depth", &CallEntry::depth, "The level of a callee, from 1"},
       {"again", &CallEntry::again, "Whether a callee is listed above already"},
       {"more", &CallEntry::more, "It has callees beyond the depth that was asked for"}});
}

template <>
Record fields<Calls>() {
  return record<Calls>("calls", "The callers and callees of a graph",
                       {{"graph", &Calls::graph, "The graph", kAlways},
                        {"callers", &Calls::callers, "Its callers", kAlways},
                        {"callees", &Calls::callees, "What it calls directly", kAlways},
                        {"tree", &Calls::tree, "Its callees and theirs, depth first", kAlways}});
}

std::vector<Method> flowMethods() {
  return {
      method("explain", query::explain,
             "Why a run failed: the error, the node, its operands' origins, your line",
             {{placeArgument("the dump of a failure, a log, or a run or dump folder"), &ExplainArguments::at},
              {"all", &ExplainArguments::all, "print the whole stack, with nothing folded"},
              {kSourceMap, &ExplainArguments::map}},
             "It is an empty list if no failure is there"),
      method("trace", query::trace,
             "Where a value comes from or goes to, with shapes, through calls and tuples",
             {{kPosition, &TraceArguments::at},
              {"down", &TraceArguments::down, "follow the users instead of the operands"},
              {"all", &TraceArguments::all, "also plumbing, conditions and the order of side effects"},
              {"depth", &TraceArguments::depth, "go at most this many steps"},
              {"dim", &TraceArguments::dim, "go straight to the furthest node with an axis of this size"},
              {"shape", &TraceArguments::shape, "go straight to the furthest node of this shape"},
              {kLimit, &TraceArguments::limit}},
             "The nearest come first. With `dim` or `shape` there is one row"),
      folding(method(
          "calls", query::calls, "A graph's callers and callees, with its loops and branches labelled",
          {{placeArgument("a place in a graph; without a line, the entry graph"), &CallsArguments::at},
           {"depth", &CallsArguments::depth, "levels of callees; loops and branches are always unfolded"}},
          "It is an empty list if no graph is there")),
  };
}

}  // namespace irnav::wire
