// Where a run's time goes: by kernel, by line and by Cell.
#pragma once

#include <variant>

#include "queries/symptoms/shares.h"

namespace irnav {

struct ProfileArguments {
  Place at;
  std::string by = {};
  std::string format = {};
  uint32_t limit = 0;
  std::vector<std::string> map = {};
};

// Times are in microseconds.
struct TimedKernel : RanKernel {
  double microseconds = 0;
  uint64_t calls = 0;
  std::optional<double> slowFirstCall = {};
  double warmUp = 0;                    // This is how much longer than the later calls a slow first one took.
  std::vector<FrameInfo> callers = {};  // These are the user's lines, outermost first, for folded stacks.

  double steady() const { return microseconds - warmUp; }
};

struct ProfileTotals {
  std::string folder;
  size_t kernels = 0;
  double warmUp = 0;
  std::map<Phase, double> byPhase;  // All but `warmUp` leave that out.
  double steady = 0;
};

struct KernelProfile : Listing<TimedKernel> {
  ProfileTotals totals;
  std::vector<CostShare> lines;
  std::vector<CostShare> cells;
};

struct TimeShare : CostShare {};
struct SharedProfile : Listing<TimeShare> {
  ProfileTotals totals;
};

namespace query {
std::variant<KernelProfile, SharedProfile> profile(Request& request, const ProfileArguments& arguments);
}

}  // namespace irnav
