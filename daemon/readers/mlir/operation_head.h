// Reads the head of an operation: its results, its operator, and the symbol that it defines.
#pragma once

#include "readers/mlir/scan_state.h"

namespace irnav::mlir {

// Adds the operation and makes it the last one of the open region. Returns the index of the first lexeme
// after the operator, or 0 if the statement is not understood.
size_t readOperationHead(ScanState& state, const Statement& statement, bool opensRegion);

}  // namespace irnav::mlir
