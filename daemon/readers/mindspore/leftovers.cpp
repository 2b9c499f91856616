#include "readers/mindspore/leftovers.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <utility>

#include "support/error.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

using Origins = std::vector<Origin>;

// The address of the file's first graph on the main heap, or 0. Each process gets its heap at a random place,
// and unlike a modification time, that survives copying. Other threads allocate near the top of memory.
uint64_t heapAddress(const std::string& path) {
  constexpr uint64_t kSearchedBytes = uint64_t{4} << 20;
  const Task task;
  try {
    LineReader lines(Source::open(path), task);
    for (Line line; lines.next(line) && line.offset < kSearchedBytes;) {
      const size_t at =
          line.text.starts_with("subgraph instance:") ? line.text.rfind(" 0x") : std::string::npos;
      if (at == std::string::npos) continue;
      uint64_t address = 0;
      const std::string_view digits = line.text.substr(at + 3);
      std::from_chars(digits.data(), digits.data() + digits.size(), address, 16);
      const uint64_t region = address >> 40;
      if (region != 0x7F && region != 0x7E && region != 0xFF) return address;
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}

// The latest process wrote counter 0 last, so the file with the lowest counter is its.
size_t anchorOf(std::span<const CountedFile> files) {
  size_t anchor = 0;
  for (size_t at = 1; at < files.size() && files[at].counter == files[0].counter; ++at) {
    if (files[at].file->stamp.modifiedNs > files[anchor].file->stamp.modifiedNs) anchor = at;
  }
  return anchor;
}

Origins byAddress(std::span<const CountedFile> files) {
  constexpr uint64_t kLargestHeap = uint64_t{8} << 30;
  Origins origins(files.size(), Origin::Unknown);
  const uint64_t anchor = heapAddress(files[anchorOf(files)].file->path);
  for (size_t at = 0; at < files.size() && anchor != 0; ++at) {
    const uint64_t address = heapAddress(files[at].file->path);
    if (address == 0) continue;
    const uint64_t distance = std::max(address, anchor) - std::min(address, anchor);
    origins[at] = distance < kLargestHeap ? Origin::Latest : Origin::Earlier;
  }
  return origins;
}

// Of each repeated counter, the newest file is the latest process's. Between those and the others in time lie
// the last files of the earlier process and the first of the latest, which their counters tell apart.
// Believed only if the times of the latest files rise with their counters, as they don't in a copy.
Origins byTime(std::span<const CountedFile> files) {
  const auto timeOf = [](const CountedFile& each) { return each.file->stamp.modifiedNs; };
  int64_t lastEarlier = INT64_MIN;
  int64_t firstLatest = INT64_MAX;
  int64_t firstRepeat = INT64_MAX;
  for (size_t first = 0, next = 0; first < files.size(); first = next) {
    std::vector<int64_t> times;
    for (; next < files.size() && files[next].counter == files[first].counter; ++next)
      times.push_back(timeOf(files[next]));
    if (times.size() == 1) continue;
    std::ranges::sort(times, std::greater());
    firstLatest = std::min(firstLatest, times[0]);
    lastEarlier = std::max(lastEarlier, times[1]);
    firstRepeat = std::min(firstRepeat, files[first].counter);
  }

  Origins origins;
  size_t latest = 0;
  size_t stepsBack = 0;
  int64_t before = INT64_MIN;
  for (const CountedFile& each : files) {
    const int64_t time = timeOf(each);
    const bool isLatest = time > lastEarlier && (time >= firstLatest || each.counter < firstRepeat);
    origins.push_back(isLatest ? Origin::Latest : Origin::Earlier);
    if (!isLatest) continue;
    ++latest;
    stepsBack += std::exchange(before, time) > time ? 1 : 0;
  }
  const size_t first = std::ranges::find(origins, Origin::Latest) - origins.begin();
  const bool hasStart =
      first < files.size() && (files[first].counter < firstRepeat || files[0].counter == firstRepeat);
  const bool isBelieved = hasStart && lastEarlier < firstLatest && stepsBack * 10 <= latest;
  return isBelieved ? origins : Origins(files.size(), Origin::Unknown);
}

// Whether both sort the files that `partial` knows into the same two groups, whichever is the latest.
bool splitAlike(const Origins& partial, const Origins& whole) {
  size_t equal = 0;
  size_t known = 0;
  for (size_t at = 0; at < partial.size(); ++at) {
    known += partial[at] != Origin::Unknown ? 1 : 0;
    equal += partial[at] == whole[at] ? 1 : 0;
  }
  return equal == 0 || equal == known;
}

// Whether the latest process is left with one file for some repeated counter, and two for none.
bool explainsRepeats(std::span<const CountedFile> files, const Origins& origins) {
  bool settlesOne = false;
  for (size_t first = 0, next = 0; first < files.size(); first = next) {
    size_t latest = 0;
    for (; next < files.size() && files[next].counter == files[first].counter; ++next) {
      latest += origins[next] == Origin::Latest ? 1 : 0;
    }
    if (latest > 1) return false;
    settlesOne = settlesOne || (latest == 1 && next - first > 1);
  }
  return settlesOne;
}

}  // namespace

Origins originsOf(std::span<const CountedFile> files) {
  Origins origins = byAddress(files);
  if (!explainsRepeats(files, origins)) origins.assign(files.size(), Origin::Unknown);
  // Times speak for every file, and for which process came last. Some files print no address.
  if (Origins timed = byTime(files); explainsRepeats(files, timed) && splitAlike(origins, timed))
    return timed;
  // Up to the first repeat, the latest process has overwritten every file.
  const auto repeat = std::ranges::adjacent_find(files, {}, &CountedFile::counter);
  std::replace(origins.begin(), origins.begin() + (repeat - files.begin()), Origin::Unknown, Origin::Latest);
  return origins;
}

}  // namespace irnav::mindspore
