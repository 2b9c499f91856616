#pragma once

#include <chrono>
#include <filesystem>

#include "queries/debugging/helpers.h"
#include "support/paths.h"

namespace irnav::testing {

// A bundled run that a test may change.
class CopiedRun : public TempFolder {
 public:
  explicit CopiedRun(std::string_view name) { add(name); }

  void add(std::string_view from, std::string_view to = {}) const {
    std::filesystem::copy(
        example(from), path(to),
        std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
  }
  void remove(std::string_view name) const { std::filesystem::remove_all(path(name)); }

  // Dates every file under that name so many seconds after a fixed time.
  void date(std::string_view name, int seconds) const {
    static const auto kStart = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
    for (const std::string& file : isFolder(path(name)) ? filesUnder(path(name)) : Words{path(name)})
      std::filesystem::last_write_time(file, kStart + std::chrono::seconds(seconds));
  }
};

inline Value with(Value arguments, std::string_view key, const Value& value) {
  return arguments.set(key, value);
}

constexpr std::string_view kPlanFile = "dump/CPU_somas_tensor_offset_0.ir";

}  // namespace irnav::testing
