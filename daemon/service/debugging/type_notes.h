// Says in words what a type, a shape or a device layout means, where that is not obvious.
#pragma once

#include <string>
#include <vector>

#include "model/details.h"

namespace irnav {

// For the result and all operands, each sentence once.
std::vector<std::string> typeNotes(const Details& details);

}  // namespace irnav
