// Undoes what happens to a compiler's text on its way through terminals, launchers, build servers, mail and
// web pages. It runs below the readers, so every format gets it and no reader knows of it.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/landmarks.h"
#include "support/rewrite.h"

namespace irnav {

struct TidiedText : RewrittenText {
  using RewrittenText::RewrittenText;
  // Of a dump that several processes wrote by turns, the first one's lines are kept. These were left out.
  uint32_t otherWriters = 0;
};

// Both leave clean text unchanged. The text must outlive the result.
TidiedText tidyDump(std::string_view text, Landmarks landmarks);
// The lines of each process are put together, so places can be traced back to the original only.
TidiedText tidyLog(std::string_view text, Landmarks landmarks);

}  // namespace irnav
