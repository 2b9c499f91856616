#pragma once

#include "service/page.h"

namespace irnav {

void renderDescription(const Value& node, const Value& arguments, Page& page);

}  // namespace irnav
