#include <cmath>

#include "protocol/declare.h"
#include "queries/symptoms/annotations.h"
#include "queries/symptoms/memory.h"
#include "queries/symptoms/profile.h"
#include "text/symptoms/amounts.h"
#include "text/symptoms/phrases.h"

namespace irnav::wire {
namespace {

// To the nanosecond, so that sums do not show the noise of binary fractions.
double roundedTime(double microseconds) { return std::round(microseconds * 1000) / 1000; }

}  // namespace

template <>
Record fields<RanKernel>() {
  return record<RanKernel, NodeInfo>("kernel",
                                     "A node as it ran. Its `scope` is its full name. Without a node in the "
                                     "dump, its place is its row in the "
                                     "plan or the profile",
                                     {{"phase", [](auto& it) { return std::string(nameOf(it.phase)); },
                                       "`forward`, `recomputed`, `backward` or `update`"}});
}

template <>
Record fields<LiveTensor>() {
  return record<LiveTensor, RanKernel>(
      "live tensor", "A tensor, as the kernel that made it",
      {{"bytes", &LiveTensor::bytes, "Its size, as the planner aligns it", kAlways},
       {"first", &LiveTensor::first, "The first kernel of its life, as an index into `curve`", kAlways},
       {"last", &LiveTensor::last, "The last one", kAlways},
       {"workspace", &LiveTensor::workspace, "It is the kernel's scratch memory, and not its result"}});
}

template <>
Record fields<CostShare>() {
  return record<CostShare>(
      "share of memory", "What one line or Cell holds at the peak",
      {{"source", &CostShare::source, "The line"},
       {"cell", &CostShare::cell, "The Cell, which includes those below it"},
       {"bytes", [](auto& it) { return static_cast<int64_t>(it.amount); }, "The sum", kAlways},
       {"tensors", &CostShare::count, "The number of tensors", kAlways}});
}

template <>
Record fields<Saving>() {
  return record<Saving>("saving", "What recomputing one Cell would do",
                        {{"cell", &Saving::cell, "The Cell", kAlways},
                         {"bytes", &Saving::bytes, "By how much the peak would fall", kAlways}});
}

template <>
Record fields<GraphPeak>() {
  return record<GraphPeak>(
      "peak", "The most memory that one graph needs at once",
      {{"peak", &GraphPeak::peak, "The largest sum of live bytes", kAlways},
       {"estimated", &GraphPeak::estimated, "There is no plan, and this is from shapes and order", kAlways},
       {"path", &GraphPeak::path, "The plan, or the stage that was estimated", kAlways},
       {"graph", &GraphPeak::graph, "The number of the kernel graph"}});
}

template <>
Record fields<MemoryReport>() {
  return record<MemoryReport, GraphPeak>(
      "memory", "The graph with the highest peak",
      {{"node", &MemoryReport::node, "The first kernel at which the peak is reached", kAlways},
       {"live", &MemoryReport::live, "What is alive there, largest first", kAlways},
       {"lines", &MemoryReport::lines, "The same by line, largest first", kAlways},
       {"cells", &MemoryReport::cells, "The same by Cell, as a tree, depth first", kAlways},
       {"curve", &MemoryReport::curve, "The live bytes at each kernel, in the order they run", kAlways},
       {"position", &MemoryReport::position, "The index of `node` in `curve`", kAlways},
       {"backward_start", &MemoryReport::backwardStart, "The index at which the backward pass starts"},
       {"outside", &MemoryReport::outside, "The bytes of weights and inputs, which `peak` leaves out",
        kAlways},
       {"reserved", &MemoryReport::reserved, "The block that the planner reserves"},
       {"unsized", &MemoryReport::unsized, "How many results an estimate left out, for want of a fixed size",
        kAlways},
       {"would_free", &MemoryReport::wouldFree, "The Cells worth recomputing, the best first"},
       {"freed", &MemoryReport::freed,
        "How much higher the peak would be without the recomputation that it has"},
       {"others", &MemoryReport::others, "The run's other graphs, highest first"}});
}

template <>
Record fields<TimedKernel>() {
  return record<TimedKernel, RanKernel>(
      "timed kernel", "A kernel of a profile",
      {{"microseconds", [](auto& it) { return roundedTime(it.microseconds); }, "All its calls together",
        kAlways},
       {"calls", &TimedKernel::calls, "How many those are, or 0 if the profile does not say", kAlways},
       {"first_call", &TimedKernel::slowFirstCall, "The microseconds of its first call, if that was slow"},
       {"steady", [](auto& it) { return roundedTime(it.steady()); },
        "`microseconds` with a slow first call counted like a later one", kAlways}});
}

template <>
Record fields<TimeShare>() {
  return record<TimeShare>(
      "share of time", "What one line or Cell takes, with slow first calls counted like later ones",
      {{"source", &TimeShare::source, "The line"},
       {"cell", &TimeShare::cell, "The Cell, which includes those below it"},
       {"microseconds", [](auto& it) { return roundedTime(it.amount); }, "The sum", kAlways},
       {"forward", [](auto& it) { return roundedTime(it.forward); }, "The part of it in the forward pass",
        kAlways},
       {"backward", [](auto& it) { return roundedTime(it.backward); }, "The part of it in the backward pass",
        kAlways},
       {"kernels", &TimeShare::count, "The number of kernels", kAlways}});
}

template <>
Record fields<Annotation>() {
  return record<Annotation, Place>(
      "annotation", "One line of a source file, with all that it calls",
      {{"text", &Annotation::text, "The line", kAlways},
       {"hint", [](auto& it) { return hintOf(it); }, "All the rest as one short text", kAlways},
       {"shapes", &Annotation::shapes, "The shapes of its results", kAlways},
       {"ops", &Annotation::ops, "The operators of its forward kernels", kAlways},
       {"kernels", &Annotation::kernels, "The number of those kernels", kAlways},
       {"backward_kernels", &Annotation::backwardKernels, "The number in the backward pass", kAlways},
       {"microseconds", &Annotation::microseconds,
        "Their time, with slow first calls counted like later ones"},
       {"backward_microseconds",
        [](auto& it) { return it.microseconds ? &it.backwardMicroseconds : nullptr; },
        "The part of it in the backward pass"},
       {"bytes", &Annotation::bytesAtPeak, "What its kernels hold at the run's peak", kAlways},
       {"estimated", &Annotation::estimated, "That is from shapes and order, and not from a plan"},
       {"shared", &Annotation::doubtful, "One of its kernels may be of another line"}});
}

std::vector<Method> costMethods() {
  return {
      method("memory", query::memory,
             "The peak of memory, what is alive there, and what recomputation would free",
             {{placeArgument("a run, a dump folder, a stage or a memory plan"), &MemoryArguments::at},
              {"format", &MemoryArguments::format, "text (the default), or svg for the curve"},
              {kLimit, &MemoryArguments::limit},
              {kSourceMap, &MemoryArguments::map}},
             "Without a plan it is an estimate"),
      method("profile", query::profile, "Time by kernel, line or Cell, forward and backward apart",
             {{placeArgument("a run, or its dump or profile", Argument::Type::Path), &ProfileArguments::at},
              {"by", &ProfileArguments::by, "all the rows of one table: kernel, line or cell"},
              {"format", &ProfileArguments::format, "text (the default), or folded for flame graph tools"},
              {kLimit, &ProfileArguments::limit},
              {kSourceMap, &ProfileArguments::map}},
             "The slowest come first. The rows are shares with `by` line or cell, and Cells are a tree"),
      method(
          "annotations", query::annotations,
          "Each line of a Python file with its shapes, kernels, time and memory",
          {{placeArgument("a source file of the program", Argument::Type::Path), &AnnotationsArguments::at},
           {{"run", Argument::Type::Path, "the run or its dump; by default, the file's folder"},
            &AnnotationsArguments::run}})};
}

}  // namespace irnav::wire
