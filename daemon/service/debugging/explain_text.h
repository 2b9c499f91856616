#pragma once

#include "service/page.h"

namespace irnav {

void renderExplanation(const Value& result, const Value& arguments, Page& page);

}  // namespace irnav
