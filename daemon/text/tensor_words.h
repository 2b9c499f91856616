// How the values of tensors are put into words, in every answer that has them.
#pragma once

#include "queries/tensors/diverge.h"
#include "queries/tensors/nonfinite.h"
#include "text/page.h"

namespace irnav {

std::string_view nameOf(Feed::Kind kind);
std::string_view nameOf(NonfiniteOrigin::Kind kind);
std::string_view nameOf(Divergence::Kind kind);

std::string spellValue(double value);                               // 4.4e9, with three digits
std::string spellSpecials(const ValueRange& range);                 // 2 +inf and 1 NaN
Phrase spellRange(const ValueRange& range);                         // 2 +inf, the rest -1.5 to 4.4e9
Phrase spellTensorType(const std::optional<TensorValues>& values);  // Float32 (2, 8)

bool isSetting(const OperandValues& operand);          // such as a flag or an axis, which tables leave out
std::string nameOfFeed(const OperandValues& operand);  // the weight fc.bias
Phrase spellFeed(const OperandValues& operand);        // weight fc.bias; %13 = ReLU  train.py:24

// "Step 5", with the rank where there are several, and the round of a loop.
std::string spellMoment(int64_t step, uint32_t round, std::optional<int64_t> rank);
std::string spellSteps(const std::set<int64_t>& steps);  // steps 0 to 5

// Below a finding: the kernel's own name, and its line with the expression underlined.
void writeKernelOrigin(const NodeInfo& kernel, Page& page);

// The sentences that head the findings, which are also their `message`.
std::string messageOf(const NonfiniteCause& cause);
std::string messageOf(const DivergentKernel& kernel);

}  // namespace irnav
