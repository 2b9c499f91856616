// Whether a line goes on with the statement above it. Printers indent such a line, so one that is not
// indented has to show by its words, or by those before it, that it starts no statement.
#pragma once

#include <cstdint>
#include <string_view>

#include "readers/mlir/openings.h"
#include "readers/mlir/statement.h"

namespace irnav::mlir {

struct NextLine {
  std::string_view text;  // without its indentation
  size_t indent = 0;
  Opening opening = Opening::Other;
};

enum class Continuation : uint8_t {
  None,
  Sure,
  Wrapped,  // It goes on, but the break may lie within a word.
};

// `inFunction` is what hasOnlyFunctionWords said of the region around the statement. Only for a line at
// the margin does it need more of the statement than skimming keeps.
Continuation continuationOf(const Statement& statement, const NextLine& line, bool inFunction);

// Whether it ends where no statement can, as after a comma or an arrow.
bool awaitsItsRest(const Statement& statement);

// Whether a region of `owner` is known to hold no operation without a dialect, but for those of `func`.
bool hasOnlyFunctionWords(const Statement& owner, bool ownerIsInFunction);

// For text that starts with a word without a dialect.
bool mayNameOperation(std::string_view text, bool inFunction);

}  // namespace irnav::mlir
