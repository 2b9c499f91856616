// Cuts MLIR text into statements and regions. The real parser asks each dialect where an operation ends; this
// one goes by lines, brackets and indentation, which every printer keeps to. So an unknown dialect reads like
// a known one, and damage stays within its statement.
#pragma once

#include <string>

#include "readers/mlir/statement.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mlir {

class StatementVisitor {
 public:
  virtual ~StatementVisitor() = default;

  // Whether it can do with what Statement::skim keeps of a plain operation.
  virtual bool needsOnlyNames() const { return false; }

  // A statement comes in parts: one before each of its regions, and a last one that opens none. The lexemes
  // from `first` on are new; `first` is 0 only in the first part.
  virtual void part(const Statement& statement, size_t first, bool opensRegion) = 0;
  virtual void endRegion(uint32_t /*line*/) {}
  virtual void problem(uint32_t /*line*/, uint32_t /*column*/, const std::string& /*message*/) {}
};

// Every region that was opened is ended, and every statement gets its last part, however the text ends.
// The visitor of a large text may be called on another thread. Returns the number of the last line.
uint32_t splitStatements(const Source& text, uint32_t firstLine, const Task& task, StatementVisitor& visitor);

}  // namespace irnav::mlir
