// What terminals and web pages mix into a line: colour codes, HTML, odd spaces and invisible marks.
#pragma once

#include <string>
#include <string_view>

#include "support/rewrite.h"

namespace irnav {

// It is quick, and may say yes to text that withoutStrayCharacters leaves as it is.
bool mayHoldStrayCharacters(std::string_view text);

// Dumps quote their program in comments. What only those hold is its author's, and no accident.
bool isInQuotedProgram(std::string_view text, size_t at);

Rewrite withoutStrayCharacters(std::string_view text);

// The start of a line for a message. What cannot be seen, or passes for ASCII, is spelled as <U+2013>.
std::string quotedLine(std::string_view line);

}  // namespace irnav
