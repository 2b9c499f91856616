// How the files that a MindSpore run leaves beside its IR name kernels and kernel graphs.
//
// A kernel's full name ends in -opN, which counts within one scope and operator. Just before a graph runs,
// its kernels are counted again. Memory plans have the old numbers, and tensor dumps and profiles the new
// ones.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/folder.h"
#include "model/traits.h"

namespace irnav {

// Equal for a name as the IR prints it and as a file name spells it.
std::string flattenedName(std::string_view name);

std::optional<int64_t> kernelGraphOfTrack(const Track& track);
bool isBeforeRenumbering(const Stage& stage);
bool isFinalKernelGraphFile(std::string_view name);

// A tensor dump holds a copy of each kernel graph, with the old numbers. This gives the graph's number.
std::optional<int64_t> kernelGraphOfCopy(std::string_view fileName);

// Gives the new names of kernels that have old ones. The count runs on from one graph to the next.
class KernelRenumbering {
 public:
  std::vector<std::string> newNames(const Program& graph);  // by NodeId

 private:
  std::map<std::string, size_t, std::less<>> counts_;
};

}  // namespace irnav
