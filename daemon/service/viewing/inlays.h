// Where a row's hint goes in the dump's own text.
#pragma once

#include <string_view>

#include "model/traits.h"
#include "support/value.h"

namespace irnav {

// [{text, column}] for a row of `show`, whose name stands in `line`. The type follows the name, since
// attributes can push the end of the line far off the screen. What has no column belongs at that end.
Value inlaysOf(const Value& row, const NodeTraits& traits, std::string_view line);

}  // namespace irnav
