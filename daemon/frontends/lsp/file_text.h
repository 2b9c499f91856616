// What the protocol needs to know about a file's text: where its lines end, and where its characters are
// wider than a byte. Made in one pass, and kept until the file changes.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "frontends/lsp/fingerprint.h"
#include "workspace/workspace.h"

namespace irnav::lsp {

// Lines and offsets count from 0.
class FileText {
 public:
  FileText() = default;  // of a file that cannot be read: bytes pass for characters
  FileText(const Source& source, const Task& task);

  // Throws an Error if the file cannot be read.
  static std::shared_ptr<const FileText> of(Workspace& workspace, const std::string& path, const Task& task);

  uint32_t lineBytes(uint32_t line) const;
  uint32_t toUtf16(uint32_t line, uint32_t byte) const;
  uint32_t toBytes(uint32_t line, uint32_t unit) const;

  const Fingerprint& fingerprint() const { return fingerprint_; }
  bool isShownBy(const Fingerprint& buffer) const;
  size_t memoryBytes() const;

 private:
  // Characters of one width, side by side.
  struct Run {
    uint32_t line = 0;
    uint32_t byte = 0;
    uint32_t unit = 0;
    uint32_t count = 0;
    uint32_t width = 0;  // in bytes

    uint32_t units() const { return width == 4 ? 2 : 1; }
  };

  void addRuns(uint32_t line, std::string_view text);
  std::span<const Run> runsOf(uint32_t line) const;

  static constexpr uint8_t kLong = 255;
  std::deque<uint8_t> lineBytes_;
  std::deque<std::pair<uint32_t, uint32_t>> longLines_;  // the line and its bytes, where lineBytes_ has kLong
  std::vector<Run> runs_;
  Fingerprint fingerprint_;
  bool loadsVerbatim_ = true;  // false where editors must guess an encoding
};

}  // namespace irnav::lsp
