// Matches as people read them.
#pragma once

#include "service/page.h"

namespace irnav {

void renderMatches(const Value& matches, const Value& arguments, Page& page);
void renderHistory(const Value& rows, const Value& arguments, Page& page);

// The strings of a list, with `separator` between them.
std::string joined(const Value& strings, std::string_view separator);

}  // namespace irnav
