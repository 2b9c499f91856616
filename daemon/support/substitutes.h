// What editors and converters write in place of a compiler's characters. They treat every occurrence alike,
// so a text in which the plain character still prevails is as its author wrote it.
#pragma once

#include <string_view>

#include "support/rewrite.h"

namespace irnav {

// Markdown's `\_`.
bool hasBackslashEscapes(std::string_view text);
Rewrite withoutBackslashEscapes(std::string_view text);

// Curled quotes, arrows, dashes, ligatures and full-width punctuation.
bool hasLookalikes(std::string_view text);
Rewrite withoutLookalikes(std::string_view text);

}  // namespace irnav
