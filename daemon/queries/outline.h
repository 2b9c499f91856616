// A stage's table of contents. It needs only the skeleton, so it is as cheap as a first definition.
#pragma once

#include "queries/common/selection.h"

namespace irnav {

struct OutlineArguments : ExcerptArguments {
  bool graphs = false;
};

struct Symbol : NodeInfo {
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;
  uint32_t depth = 0;
};

struct Fold {
  enum class Kind : uint8_t { Graph, Node, Between };
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;
  Kind kind = Kind::Between;
};

struct Outline {
  Listing<Symbol> symbols;
  Listing<Fold> folds;

  bool isNegative() const { return symbols.empty(); }
};

namespace query {
Outline outline(Request& request, const OutlineArguments& arguments);
}

}  // namespace irnav
