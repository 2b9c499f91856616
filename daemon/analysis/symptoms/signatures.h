// What a compilation was specialised on, and what sets it apart from an earlier one of the same function.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/traits.h"

namespace irnav {

// A tensor has an element and a shape. Any other argument is compiled in, and has a value.
struct CompiledInput {
  std::string name;
  std::string element = {};
  std::string shape = {};
  std::string value = {};

  bool operator==(const CompiledInput&) const = default;
};

struct Signature {
  std::string function;
  std::vector<CompiledInput> inputs = {};
  Hash weights = 0;
  size_t nodes = 0;
};

// Of a stage in which the types are known and the entry still calls the function. `declared` are the names of
// all its arguments, from a stage in which the constants were still parameters.
Signature signatureOf(const Program& typed, const std::vector<std::string>& declared);

// The function and the names of its arguments, from any stage.
Signature declarationOf(const Program& program);

// Either side is missing for an argument that only one of the two has.
struct InputDifference {
  std::optional<CompiledInput> from;
  std::optional<CompiledInput> to;
};
std::vector<InputDifference> inputDifferences(const Signature& from, const Signature& to);

// The earlier compilation of the same function that differs least, and of those the latest.
std::optional<size_t> nearestSignature(std::span<const Signature> earlier, const Signature& signature);

}  // namespace irnav
