#pragma once

#include <string>
#include <string_view>

#include "support/writer.h"

namespace irnav {

// One line of valid UTF-8 with every control character escaped, whatever bytes the strings hold.
std::string toJson(const Value& value);
void writeJson(const Writable& write, const ByteSink& sink);

// Throws BadRequest on malformed text, or on nesting beyond limits::kNestingDepth.
Value parseJson(std::string_view text);

}  // namespace irnav
