// Source frames as people read them.
#pragma once

#include "queries/common/answers.h"
#include "text/table.h"

namespace irnav {

// Where a line that shows the frame leads. That is nowhere if its file is not on this machine.
Place targetOf(const FrameInfo& frame);

// Ends the page's last line with the frame's place, and quotes the source below with the expression
// underlined.
void writeQuotedFrame(const FrameInfo& frame, Page& page);

// One row for each frame. With `foldLibraries`, several library frames in a row share one.
Table framesTable(const Listing<FrameInfo>& frames, bool foldLibraries, const Page& page);

}  // namespace irnav
