// The subcommands: one for each method, and those that only make sense as a process, such as `serve`.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/method.h"
#include "support/value.h"

namespace irnav {

constexpr int kExitAnswer = 0;
constexpr int kExitNothing = 1;  // for diff, a difference; for check, a finding
constexpr int kExitError = 2;

struct Command {
  std::string name;
  std::string_view summary;
  std::vector<Argument> arguments;
  // Gets checked arguments, and returns the exit status. An Error that it throws is printed, with status 2.
  std::function<int(const Value& arguments)> run;
};

// As typed: all_stages becomes all-stages.
inline std::string dashed(std::string_view name) {
  std::string typed(name);
  std::ranges::replace(typed, '_', '-');
  return typed;
}

}  // namespace irnav
