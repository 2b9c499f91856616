// Fits text into a narrow window without cutting a word, a shape or a name. A cell is a part of a line that
// two or more spaces set apart, as in a table.
#pragma once

#include "text/page.h"

namespace irnav {

// Takes the padding out of a line that is too wide, and breaks it into several if that is not enough. Nothing
// is left out, so a single word that is wider than the window stays whole.
std::vector<Phrase> wrapped(const Phrase& line, size_t width);
Page wrapped(const Page& page, size_t width);

// For a row that must stay one line: takes out its padding, and then the last cells until it fits.
Phrase fittedRow(const Phrase& line, size_t width);

}  // namespace irnav
