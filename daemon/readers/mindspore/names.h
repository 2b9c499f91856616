// What MindSpore's names say: of operators, graphs, parameters and nodes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/dump.h"

namespace irnav::mindspore {

// MatMul for PrimFunc_MatMul or DoSignaturePrimitive::S-Prim-MatMul{prim_type=1}.
std::string_view operatorName(std::string_view callee);
// The same for what people paste, which may also be ops.MatMul(), Primitive[MatMul] or MatMul-op3.
std::string_view pastedOperator(std::string_view pasted);
Role roleOfOperator(std::string_view op);

// Without the numbers that each clone adds: `f` for 452_218_1_f_1103.
std::string graphStem(std::string_view name);
std::string_view graphSerial(std::string_view name);
GraphKind graphKind(std::string_view name);

// The K of kernel_graphK, kernel_graph_K or pynative_kernel_graphK.
std::optional<std::string_view> kernelGraphNumber(std::string_view name);

// Whether this kernel graph is a single operator of eager code, which has no front-end stages.
bool isEagerKernelGraph(std::string_view name);

// `para15_x`, `para15` or `para_x`, after any `%`.
struct ParameterName {
  std::optional<int64_t> number;
  std::string_view name;

  static std::optional<ParameterName> of(std::string_view text);
};

// `equiv_4_CNode_9` has the serial 9; `equiv_6_x` has the serial e6 and the label x.
struct DebugName {
  std::string serial;
  std::string_view label;

  static DebugName of(std::string_view text);
};

// (1, True) for (I64(1), Bool(1)). Strings and tensors stay as they are.
std::string pythonLiteral(std::string_view constant);

// On one line, and without the addresses and object ids that differ in every run.
std::string withoutAddresses(std::string_view text);

}  // namespace irnav::mindspore
