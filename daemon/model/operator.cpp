#include "model/operator.h"

#include <algorithm>

namespace irnav {

bool Semantics::isParallel() const {
  return std::ranges::any_of(operators, [](const Operator& op) {
    return !op.sharding.strategy.empty() || op.sharding.purpose != Purpose::User;
  });
}

size_t Semantics::memoryBytes() const {
  // Constants and settings are shared, so a few of each stand for an operator's share.
  constexpr size_t kOperatorBytes = sizeof(Operator) + 4 * (sizeof(Abstract) + sizeof(SettingPlace));
  return operators.size() * kOperatorBytes + stated.size() * (sizeof(uint32_t) + sizeof(AbstractRef));
}

}  // namespace irnav
