// A sealed call is an operator that runs a graph which the dump no longer prints. It names that graph in an
// attribute. Fusion ends by sealing each fused kernel, and the back end seals calls between kernel graphs:
//
//   GraphKernel_Add_Exp_fusion(%1) primitive_attrs: {func_graph: seg_trans__anonymous__71, …}
//   CallInline(%0) primitive_attrs: {kernel_graph: kernel_graph1}
#pragma once

#include <string_view>
#include <vector>

namespace irnav::mindspore {

bool isSealedCall(std::string_view op);

// The graph's name, as a part of `tail`, which holds the attributes. Empty if they name none.
std::string_view sealedCalleeIn(std::string_view tail);

// Gives Add and Exp for GraphKernel_Add_Exp_fusion, and nothing for an operator that is no fused kernel.
std::vector<std::string_view> operatorsFusedIn(std::string_view op);

}  // namespace irnav::mindspore
