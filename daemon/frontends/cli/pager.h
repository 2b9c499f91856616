// Text that is too long for the terminal goes to the user's pager, by git's conventions.
#pragma once

#include <string_view>

#include "text/page.h"

namespace irnav {

// Whether standard output is a terminal, and the page is taller than it.
bool overflowsTerminal(const Page& page);

// Shows the text in $IRNAV_PAGER, else $PAGER, else less, and waits until the user leaves it. Returns false
// if the variable is empty or its command does not exist, and the text has then not been shown.
bool showInPager(std::string_view text);

}  // namespace irnav
