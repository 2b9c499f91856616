// One blocking call to a running daemon, for `irnav status`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/value.h"

namespace irnav::rpc {

// Nothing if no daemon listens there. Throws an Error if it fails or does not answer.
std::optional<Value> askDaemon(const std::string& socketPath, std::string_view method,
                               const Value& arguments);

}  // namespace irnav::rpc
