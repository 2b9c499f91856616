// The part of an explanation's text that says where each tensor came from.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "queries/operand_origins.h"
#include "text/page.h"

namespace irnav {

class OriginsText {
 public:
  explicit OriginsText(Page& page) : page_(page) {}

  // It does not repeat what an earlier chain has shown.
  void write(const TracedInputs& inputs);

 private:
  void collect(const TracedOperand& operand, std::vector<const TracedOperand*>& tensors);
  void writeHeading(const TracedOperand& tensor);
  void writeChain(const std::vector<UpstreamStep>& chain);

  Page& page_;
  std::set<std::pair<uint32_t, uint32_t>> started_;  // It holds the line and column of each tensor.
  std::set<Hash> shown_;                             // It holds each step, with all that followed it.
};

}  // namespace irnav
