#include "frontends/lsp/file_text.h"

#include <algorithm>

#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

// With no early exit, so that it is vectorised.
bool isAscii(std::string_view text) {
  unsigned char all = 0;
  for (const char byte : text) all |= static_cast<unsigned char>(byte);
  return all < 0x80;
}

}  // namespace

FileText::FileText(const Source& source, const Task& task) {
  Fingerprinter fingerprinter;
  bool isAsciiSoFar = true;
  LineReader reader(source, task, [&](std::string_view chunk) {
    fingerprinter.add(chunk);
    isAsciiSoFar = isAsciiSoFar && isAscii(chunk);
    if (contains(chunk, {"\0", 1})) loadsVerbatim_ = false;
  });
  for (Line line; reader.next(line);) {
    if (line.text.ends_with('\r')) line.text.remove_suffix(1);
    lineBytes_.push_back(static_cast<uint8_t>(std::min<size_t>(line.text.size(), kLong)));
    if (line.text.size() >= kLong) longLines_.emplace_back(line.number - 1, line.text.size());
    if (line.tooLong) loadsVerbatim_ = false;
    if (!isAsciiSoFar && !isAscii(line.text)) addRuns(line.number - 1, line.text);
  }
  fingerprint_ = fingerprinter.fingerprint();
}

std::shared_ptr<const FileText> FileText::of(Workspace& workspace, const std::string& path,
                                             const Task& task) {
  const Source source = Source::open(path);
  const FileStamp& stamp = source.stamp();
  if (!stamp.isSettled()) return std::make_shared<const FileText>(source, task);
  const Hash times = mix(static_cast<Hash>(stamp.modifiedNs), static_cast<Hash>(stamp.changedNs));
  const Hash key = mix(mix(hashOf("lsp text"), stamp.device, stamp.inode), stamp.size, times);
  return workspace.remember<FileText>(key, task, [&] { return FileText(source, task); });
}

uint32_t FileText::lineBytes(uint32_t line) const {
  if (line >= lineBytes_.size()) return 0;
  if (lineBytes_[line] < kLong) return lineBytes_[line];
  return std::ranges::lower_bound(longLines_, std::pair(line, 0U))->second;
}

void FileText::addRuns(uint32_t line, std::string_view text) {
  uint32_t unit = 0;
  for (uint32_t byte = 0; byte < text.size();) {
    const auto width = static_cast<uint32_t>(utf8Length(text.substr(byte)));
    if (width == 0) loadsVerbatim_ = false;
    if (width <= 1) {
      ++byte;
      ++unit;
      continue;
    }
    const auto continues = [&](const Run& run) {
      return run.line == line && run.width == width && run.byte + run.count * width == byte;
    };
    if (runs_.empty() || !continues(runs_.back())) runs_.push_back({line, byte, unit, 0, width});
    ++runs_.back().count;
    byte += width;
    unit += runs_.back().units();
  }
}

std::span<const FileText::Run> FileText::runsOf(uint32_t line) const {
  const auto found = std::equal_range(runs_.begin(), runs_.end(), Run{.line = line},
                                      [](const Run& a, const Run& b) { return a.line < b.line; });
  return {found.first, found.second};
}

uint32_t FileText::toUtf16(uint32_t line, uint32_t byte) const {
  const auto runs = runsOf(line);
  const auto after =
      std::partition_point(runs.begin(), runs.end(), [&](auto& run) { return run.byte <= byte; });
  if (after == runs.begin()) return byte;
  const Run& run = *std::prev(after);
  const uint32_t inside = std::min(byte - run.byte, run.count * run.width);
  return run.unit + inside / run.width * run.units() + (byte - run.byte - inside);
}

uint32_t FileText::toBytes(uint32_t line, uint32_t unit) const {
  const auto runs = runsOf(line);
  const auto after =
      std::partition_point(runs.begin(), runs.end(), [&](auto& run) { return run.unit <= unit; });
  if (after == runs.begin()) return unit;
  const Run& run = *std::prev(after);
  const uint32_t inside = std::min(unit - run.unit, run.count * run.units());
  return run.byte + inside / run.units() * run.width + (unit - run.unit - inside);
}

bool FileText::isShownBy(const Fingerprint& buffer) const {
  return loadsVerbatim_ ? buffer == fingerprint_ : buffer.lines == fingerprint_.lines;
}

size_t FileText::memoryBytes() const {
  return sizeof(*this) + lineBytes_.size() + longLines_.size() * sizeof(longLines_[0]) +
         runs_.capacity() * sizeof(Run);
}

}  // namespace irnav::lsp
