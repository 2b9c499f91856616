// The nodes of a diff as rows of text: each by itself, or folded by Cell and kind of change.
#pragma once

#include <string>
#include <vector>

#include "queries/diff.h"
#include "text/page.h"

namespace irnav {

// The text with the sign of that fate before it, in the fate's colour.
Phrase marked(DiffTally::Fate fate, std::string_view text);

// A short diff is listed in full, and so is any on a page that unfolds. Another takes about `room` lines.
void writeDiffRows(const StageDiff& diff, size_t room, Page& page);

}  // namespace irnav
