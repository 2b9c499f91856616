// Reads the names that follow an operator: values, block arguments, labels, aliases and symbols.
#pragma once

#include "readers/mlir/scan_state.h"

namespace irnav::mlir {

// Reads from the lexeme `first` on, for the last operation of the open region.
void readOperands(ScanState& state, const Statement& statement, size_t first, bool opensRegion);

}  // namespace irnav::mlir
