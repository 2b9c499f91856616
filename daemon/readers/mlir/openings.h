// What a piece of MLIR text is, going by how it starts.
#pragma once

#include <cstdint>
#include <string_view>

namespace irnav::mlir {

// What the first lexemes of a line could begin.
enum class Opening : uint8_t { Operation, BareWord, Label, Alias, Other };

Opening openingOf(std::string_view text);

inline bool isEmpty(std::string_view text) { return text.empty() || text.starts_with("//"); }

// Whether the text after a brace is a region's, and not a dictionary's.
bool startsRegion(std::string_view text, bool onNextLine);

// Whether an operation or alias definition starts here, beyond reasonable doubt.
bool looksLikeStatement(std::string_view line);

}  // namespace irnav::mlir
