// A second process that dumps into a used folder starts its counter at 0 again and deletes nothing. Two files
// with one counter prove that; this tells which files are the older process's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "readers/reader.h"

namespace irnav::mindspore {

struct CountedFile {
  const DumpFile* file = nullptr;
  int64_t counter = 0;
};

enum class Origin : uint8_t { Latest, Earlier, Unknown };

// `files` are in counter order, and at least one counter repeats.
std::vector<Origin> originsOf(std::span<const CountedFile> files);

}  // namespace irnav::mindspore
