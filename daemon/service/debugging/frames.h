// A node's source frames as a result, and as text.
#pragma once

#include "service/debugging/source_files.h"
#include "service/debugging/table.h"

namespace irnav {

// The frames of the node's best stack, or of all its stacks, innermost first. Each also has `stack`, from 0,
// and `origin`: own, merged or forward.
Value framesValue(const OpenStage& stage, NodeId node, SourceFiles& files, bool allStacks);

// The innermost frame of the user's own code, else the innermost, else null.
Value nearestUserFrame(const Value& frames);

// The frame's place, and below it the quoted line with the expression underlined.
void renderQuotedFrame(const Value& frame, const std::string& indent, Page& page);

// One line for each. With `foldLibraries`, one line for each run of library frames.
Table framesTable(const Value& frames, bool foldLibraries, const Page& page);

}  // namespace irnav
