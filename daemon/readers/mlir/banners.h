// The line that opens each dump of a pass.
#pragma once

#include <string>
#include <string_view>

namespace irnav::mlir {

constexpr std::string_view kBannerStart = "// -----// IR Dump ";
constexpr std::string_view kEarlyBannerStart = "// *** IR Dump ";

// A pass may print banners of its own, as in "// -----// SoftwarePipeliner internal IR Dump After:
// LowerLoops".
bool isBanner(std::string_view line);

struct Banner {
  std::string pass;    // its argument where the banner gives one, without options
  std::string symbol;  // of the operation that the pass ran on, if the whole module is printed for it
  bool before = false;
  bool failed = false;

  std::string stageName() const;  // "cse", "before cse @f", "cse (failed)"
};
Banner readBanner(std::string_view line);

}  // namespace irnav::mlir
