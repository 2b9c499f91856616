// The colours that an editor with the grammar would show, for those that have no grammar or have given up
// on a large file. Nodes parse outside their graph, so a screenful can be coloured without the rest.
#pragma once

#include <string_view>
#include <vector>

#include "model/tokens.h"

namespace irnav::mindspore {

// `text` should start where a statement does. Safe to call from several threads.
std::vector<Token> colourTokens(std::string_view text);

}  // namespace irnav::mindspore
