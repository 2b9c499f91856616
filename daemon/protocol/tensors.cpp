#include "protocol/declare.h"
#include "protocol/tensor_fields.h"
#include "text/tensor_words.h"

namespace irnav::wire {
namespace {

std::optional<double> errorIfKnown(const Deviation& deviation) {
  return deviation.kind == Deviation::Kind::Unknown ? std::nullopt : std::optional(deviation.error);
}

constexpr Argument kTensorRank = {"rank", Argument::Type::Integer, "read only this rank"};
constexpr Argument kFirstStep = {"step", Argument::Type::Integer, "start at this step"};
constexpr Argument kMostCauses = {"limit", Argument::Type::Integer, "list at most this many; 20 by default"};

}  // namespace

template <>
Record fields<TensorValues>() {
  return record<TensorValues>("values", "What a dumped tensor holds",
                              {{"tensor", [](const TensorValues& values) { return values.file.path; },
                                "Its file, or the table of statistics", kAlways},
                               {"row",
                                [](const TensorValues& values) {
                                  return values.file.line > 0 ? std::optional(values.file.line)
                                                              : std::nullopt;
                                },
                                "Its line in that table"},
                               {"type", &TensorValues::type, "The element type that the file names"},
                               {"shape", &TensorValues::shape, "Its shape"},
                               {"min", &TensorValues::minimum, "The least finite value"},
                               {"max", &TensorValues::maximum, "The greatest finite value"},
                               {"mean", &TensorValues::mean, "The mean of the finite values"},
                               {"norm", &TensorValues::norm, "Their L2 norm"},
                               {"nan", &TensorValues::nans, "How many are NaN", kAlways},
                               {"positive_inf", &TensorValues::above, "How many are +inf", kAlways},
                               {"negative_inf", &TensorValues::below, "How many are -inf", kAlways},
                               {"uncounted", [](const TensorValues& values) { return !values.counted; },
                                "The table has no such counts, so each is 1 where its figures show any"}});
}

template <>
Record fields<KernelValues>() {
  return record<KernelValues, TensorValues>("kernel values",
                                            "A node's result in the last step that dumped it",
                                            {{"step", &KernelValues::step, "That step", kAlways}});
}

template <>
Record fields<OperandValues>() {
  return record<OperandValues>(
      "dumped operand", "An operand of a kernel, with its values",
      {{"slot", &OperandValues::slot, "Its place among the operands, from 0", kAlways},
       {"kind", &OperandValues::kind, "`kernel`, `weight`, `input`, `constant` or `unknown`", kAlways},
       {"from", &OperandValues::from, "The kernel or parameter that gives it"},
       {"updated", &OperandValues::updated, "The kernel writes it in place, and `values` show it afterwards"},
       {"values", &OperandValues::values, "They are left out where it was not dumped"}});
}

template <>
Record fields<NonfiniteOperand>() {
  return record<NonfiniteOperand, OperandValues>(
      "operand of a cause", "An operand of a kernel at which a NaN or an infinity starts",
      {{"earlier", &NonfiniteOperand::earlier, "For the first cause: its values in the dumped step before"}});
}

template <>
Record fields<NonfiniteCause>() {
  return record<NonfiniteCause, NodeInfo>(
      "nonfinite cause", "A kernel at which a NaN or an infinity starts. Its `scope` is its full name",
      {{"tensor", [](const NonfiniteCause& cause) { return cause.values.file.path; },
        "The dumped file that first holds it", kAlways},
       {"cause", &NonfiniteCause::cause,
        "`kernel` if it is made from finite inputs, and `mask` if from a mask's infinities. Else what brings "
        "it: "
        "`weight`, `input`, `constant`, or `upstream` for a kernel that was not dumped",
        kAlways},
       {"message", [](const NonfiniteCause& cause) { return messageOf(cause); },
        "What happens, in one sentence", kAlways},
       {"step", &NonfiniteCause::step, "Its step, from 0", kAlways},
       {"round", &NonfiniteCause::round, "How often its graph had already run in that step", kAlways},
       {"rank", &NonfiniteCause::rank, "The rank that dumped it"},
       {"slot", &NonfiniteCause::slot, "The operand that brings it, or that is the mask"},
       {"values", &NonfiniteCause::values, "What `tensor` holds"},
       {"operands", &NonfiniteCause::operands, "The kernel's operands"},
       {"absorbed", [](const NonfiniteCause& cause) { return cause.fate != NonfiniteOrigin::Fate::Spreads; },
        "It reaches no result and no weight"},
       {"absorber", &NonfiniteCause::absorber, "Then the first kernel that reads it and gives finite values"},
       {"reached", &NonfiniteCause::reached, "How many later kernels of that run of the graph it spoils",
        kAlways},
       {"weights", &NonfiniteCause::weights, "The weights that it spoils"}});
}

template <>
Record fields<DivergentOperand>() {
  return record<DivergentOperand, OperandValues>(
      "compared operand", "An operand in the bad run",
      {{"counterpart",
        [](const DivergentOperand& operand) {
          return operand.good.kind == Feed::Kind::Unknown ? std::nullopt : std::optional(operand.good);
        },
        "The same in the good run"},
       {"error", [](const DivergentOperand& operand) { return errorIfKnown(operand.deviation); },
        "As for the kernel"}});
}

template <>
Record fields<DivergentKernel>() {
  return record<DivergentKernel, NodeInfo>(
      "divergence", "A kernel of the bad run at which the values part. Its `scope` is its full name",
      {{"counterpart", &DivergentKernel::counterpart,
        "The same kernel in the good run. For an added one, the kernel whose result is used instead"},
       {"error", [](const DivergentKernel& kernel) { return kernel.deviation.error; },
        "The norm of the difference of their results, over that of the good one. It is 1 or more where "
        "sizes, NaNs "
        "or infinities differ",
        kAlways},
       {"largest_difference", [](const DivergentKernel& kernel) { return kernel.deviation.largest; },
        "Between two finite elements", kAlways},
       {"tolerance", &DivergentKernel::tolerance, "The error that was allowed", kAlways},
       {"within_tolerance", [](const DivergentKernel& kernel) { return !kernel.isBeyond; },
        "An operand differs, but hardly changes the result"},
       {"cause", &DivergentKernel::cause,
        "`kernel` if its inputs agree. Else `weight`, `input`, `constant`, `added`, `rewired`, `upstream` or "
        "`drift`",
        kAlways},
       {"message", [](const DivergentKernel& kernel) { return messageOf(kernel); },
        "What happens, in one sentence", kAlways},
       {"step", &DivergentKernel::step, "Its step, from 0", kAlways},
       {"round", &DivergentKernel::round, "How often its graph had already run in that step", kAlways},
       {"rank", &DivergentKernel::rank, "The rank that dumped it"},
       {"slot", &DivergentKernel::slot, "The operand that differs"},
       {"tensor", [](const DivergentKernel& kernel) { return kernel.values ? kernel.values->file.path : ""; },
        "The dumped file of the result that differs most"},
       {"values", &DivergentKernel::values, "What that holds"},
       {"counterpart_values", &DivergentKernel::goodValues, "The same in the good run"},
       {"operands", &DivergentKernel::operands, "The kernel's operands"},
       {"details", [](const DivergentKernel& kernel) { return spellOut(kernel.differences); },
        "How the two nodes differ in the graphs"}});
}

std::vector<Method> tensorMethods() {
  const auto run = [](std::string_view name, std::string_view help) {
    return Argument{name, Argument::Type::Path, help, Argument::Need::Positional};
  };
  return {
      method("nonfinite", query::nonfinite,
             "The first kernel that makes a NaN or an infinity, from dumped tensors",
             {{run("path", "a run's folder, or its tensor dump"), &NonfiniteArguments::at},
              {kFirstStep, &NonfiniteArguments::step},
              {kTensorRank, &NonfiniteArguments::rank},
              {kMostCauses, &NonfiniteArguments::limit}},
             "The cause comes first. Masks and consequences are left out."),
      method("diverge", query::diverge, "The first kernel at which the dumped values of two runs part",
             {{run("from", "the good run's folder"), &DivergeArguments::from},
              {run("to", "the bad run's folder"), &DivergeArguments::to},
              {"tolerance", &DivergeArguments::tolerance, "the relative error to allow, whatever the type"},
              {kFirstStep, &DivergeArguments::step},
              {kTensorRank, &DivergeArguments::rank},
              {kMostCauses, &DivergeArguments::limit}},
             "The first real divergence comes first, and consequences are left out.")};
}

}  // namespace irnav::wire
