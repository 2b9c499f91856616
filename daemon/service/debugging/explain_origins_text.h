// The part of explain's text that says where each tensor came from.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "service/page.h"
#include "support/hash.h"

namespace irnav {

class OriginsText {
 public:
  explicit OriginsText(Page& page) : page_(page) {}

  // For the `receiver` and `operands` of a step. What an earlier chain has shown is not repeated.
  void write(const Value& step);

 private:
  void collect(const Value& operand, std::vector<const Value*>& tensors);
  void writeHeading(const Value& tensor);
  void writeChain(const Value& chain);

  Page& page_;
  std::set<std::pair<int64_t, int64_t>> started_;  // by line and column
  std::set<Hash> shown_;                           // each step, with all that followed it
};

}  // namespace irnav
