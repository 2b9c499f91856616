// Takes a statement apart into types, attributes and location, in custom or generic form.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/details.h"
#include "readers/mlir/aliases.h"

namespace irnav::mlir {

struct Anatomy {
  std::vector<std::string> types;  // one for each name that it defines; none if the text does not say
  // The dictionaries' entries, and what a custom form says in its own syntax, with _ for each value.
  std::vector<Attribute> attributes;
  std::string constant;            // what an operation without operands yields: its `value`
  std::optional<size_t> location;  // the word loc
};

Anatomy dissectOperation(const Statement& statement, const Dump& dump, NodeId node, Aliases& aliases);

// `index` is the argument's name.
Anatomy dissectArgument(const Statement& statement, size_t index, Aliases& aliases);

}  // namespace irnav::mlir
