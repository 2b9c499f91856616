#pragma once

#include "readers/reader.h"

namespace irnav::pypto {

// Reads the JSON that CANN's PyPTO writes before and after each pass.
const Reader& reader();

}  // namespace irnav::pypto
