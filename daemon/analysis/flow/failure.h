// Makes a failed compilation's evaluation stack short enough to read.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/traits.h"

namespace irnav {

// `times` copies of the `length` steps from `first`.
struct Repeat {
  size_t first = 0;
  size_t length = 0;
  size_t times = 0;
};

// In order, without overlap. Steps count as equal by operator, source line and the name of their function,
// since every turn of a recursion is a graph of its own.
std::vector<Repeat> repeatsIn(const Program& program, std::span<const Failure::Step> stack);

// For each step, the one that stands for it in the user's code: itself, or kNone. A library's graph can carry
// the frame of the place that first named it, such as a loop's list of layers; then it is the last call
// there.
std::vector<uint32_t> userStepsOf(const Program& program, std::span<const Failure::Step> stack);

struct NearestFrame {
  const Frame* frame = nullptr;  // the innermost of the user's code, else the innermost
  const Frame* call = nullptr;  // where `frame` may be lent by another use: the user's last call on the stack
};
NearestFrame nearestFrame(const Program& program, const Failure& failure);

// Whether a log tells of the failure that this stage is the dump of. It goes by their messages, or by the
// user's line where the dump has no message.
bool isSameFailure(const Program& program, const Failure& logged);

// A step further out whose operands say more than those of the node that failed. That is the operator whose
// implementation the failure lies in. If there is none and the failing node shows no tensor, as a check in
// a library does not, it is the user's last call.
struct Enclosure {
  uint32_t step = 0;
  bool isOperator = false;
};
std::optional<Enclosure> enclosureOf(const Program& program, std::span<const Failure::Step> stack,
                                     bool showsTensor);

}  // namespace irnav
