// Shortening what would not fit on one line, without making two things look alike.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "model/traits.h"

namespace irnav {

// A long constant cut after an item, with its brackets closed again: `Tensor(shape=[2, 2], …)`.
std::string foldedConstant(std::string_view text);

// Of each scope, the fewest last parts that tell it from the stage's other scopes: `fc2-Dense` in a small
// net, `3-Block/attention-Attention/query-Dense` in one that repeats its blocks. A gradient node gets that of
// its forward node, since its own often names the wrong Cell.
class ShortScopes {
 public:
  explicit ShortScopes(const Traits& traits);
  std::string_view of(const NodeTraits& own) const;

 private:
  std::unordered_map<Hash, uint32_t> scopesEndingIn_;
  std::unordered_map<Hash, const NodeTraits*> forwardById_;  // null where copies differ in scope
};

}  // namespace irnav
