// Colours for a screenful of a file that is too large for an editor to parse.
#pragma once

#include "queries/common/selection.h"

namespace irnav::query {

Listing<Token> tokens(Request& request, const ExcerptArguments& arguments);

}  // namespace irnav::query
