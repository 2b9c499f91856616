// Short programs in MindSpore's syntax, and what the rules make of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/shapes/inference.h"

namespace irnav::testing {

// `Float32 (2, 3)`, `[Float32 (2), Int32 (2)]` or `?`.
std::string spelled(const Abstract& value);

// A dump whose entry takes `inputs`, each written as `Float32 (2, 3)` or `(2, 3)`, under the names %a, %b and
// so on. `body` has one statement on each line, without the `%N(name) = `. The last is returned. A line that
// starts with `->` states the type of the one above. `graphs` follows the entry as it is.
std::string programText(const std::vector<std::string>& inputs, std::string_view body,
                        std::string_view graphs = {});

struct Inferred {
  explicit Inferred(const std::string& text);

  Program program() const { return {dump, traits}; }
  NodeId nodeOf(std::string_view op) const;  // the first with that operator
  std::string at(std::string_view op) const { return spelled(*inference.values[nodeOf(op)]); }
  std::string result() const;

  Dump dump;
  Traits traits;
  Semantics semantics;
  Inference inference;
};

}  // namespace irnav::testing
