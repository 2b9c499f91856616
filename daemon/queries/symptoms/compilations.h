// Each compilation in a folder, and the argument that caused it.
#pragma once

#include "analysis/symptoms/signatures.h"
#include "queries/common/request.h"

namespace irnav {

struct CompilationRow : Place {
  enum class Cause : uint8_t {
    First,      // It is the first of its function.
    Arguments,  // `changes` has them.
    Weights,    // The arguments are as before, but it is another network.
    Graph,      // The arguments and weights are as before, but the function does something else.
    Nothing,    // The dump shows no difference.
    Untyped,    // It has no stage with types.
  };
  uint32_t compilation = 0;
  std::string function = {};
  std::vector<CompiledInput> inputs = {};
  size_t nodes = 0;
  Cause cause = Cause::First;
  std::optional<uint32_t> comparedWith = {};
  std::vector<InputDifference> changes = {};
};

// The main tracks of the first process in the folder, without those of an earlier run.
std::vector<const Track*> compilationsIn(const Folder& folder);

namespace query {
std::vector<CompilationRow> compilations(Request& request, const PlaceArguments& arguments);
}

}  // namespace irnav
