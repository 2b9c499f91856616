// The text behind #map, !type and #loc. A module's dump uses aliases where a function's prints the text, and
// numbers them afresh each time, so whatever is compared has them written out.
#pragma once

#include <string>
#include <unordered_map>

#include "model/dump.h"
#include "readers/mlir/statement.h"
#include "support/source.h"

namespace irnav::mlir {

// Cuts long text, such as a weight's data, and ends it in a hash of the whole so that it still compares.
void abbreviate(std::string& text);

class Aliases {
 public:
  Aliases(const Source& stage, const Dump& dump) : stage_(stage), dump_(dump) {}

  // The definition that an alias lexeme refers to, or kNone.
  NodeId find(const Lexeme& alias) const;
  // Its statement, whose value starts at kValueIndex.
  Statement definition(NodeId alias);
  static constexpr size_t kValueIndex = 2;

  // Appends the lexemes from `first` up to `last`.
  void write(const Statement& statement, size_t first, size_t last, std::string& text);
  std::string text(const Statement& statement, size_t first, size_t last);  // abbreviated

 private:
  const std::string& valueOf(NodeId alias);

  const Source& stage_;
  const Dump& dump_;
  std::unordered_map<NodeId, std::string> values_;
  size_t depth_ = 0;
  std::string window_;  // definitions stand together, so one read serves many
  uint64_t windowBegin_ = 0;
};

}  // namespace irnav::mlir
