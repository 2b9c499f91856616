#pragma once

#include "readers/reader.h"

namespace irnav::mlir {

// Reads what MLIR's pass manager prints, in any dialect, in custom or generic form.
const Reader& reader();

}  // namespace irnav::mlir
