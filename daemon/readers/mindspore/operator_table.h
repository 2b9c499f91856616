// Which family each of MindSpore's operators is in.
#pragma once

#include <string_view>

#include "model/operator.h"

namespace irnav::mindspore {

struct OperatorRow {
  Family family = Family::Unknown;
  std::string_view names;

  // One word for each operand: a setting, or `_`. A setting whose operand is absent, as in older releases, is
  // looked for among the attributes, and then takes the value after its `=`. Those after a `|` are never
  // operands. The words are listed in settings.cpp.
  std::string_view signature;

  // One word for each result. It starts with the shape: `*` for the rule's, an operand's number, a literal
  // such as `()`, or `?` for a result that is not known. After a `:` comes the element: an operand's number,
  // a type, or `~` and the type that integers turn into. The element is otherwise that of the shape's
  // operand.
  std::string_view results = "*";
};

// Null for an operator that has no rule.
const OperatorRow* rowOfOperator(std::string_view op);

}  // namespace irnav::mindspore
