// The text of a dump, read on demand. Offsets count its UTF-8 bytes after any byte order mark.
// There is no mmap: compilers rewrite files under us, and a truncated mapping kills the process.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "support/hash.h"
#include "support/paths.h"

namespace irnav {

class Origins;
class RewrittenText;

// Cheap to copy; copies share one descriptor. Safe to read from several threads.
class Source {
 public:
  // Throws an Error for anything but a readable regular file. Never waits on a FIFO.
  static Source open(const std::string& path);
  static Source fromText(std::string text);

  // The same file with other text, which is held in memory.
  Source withText(std::string text) const;
  Source withText(RewrittenText text) const;
  const Origins* origins() const;  // null unless the text is rewritten
  // The line of the file from which a line of the whole text came.
  uint32_t fileLine(uint32_t line) const;
  size_t memoryBytes() const;

  // A copy on which a LineReader throws MetStrayCharacters when it meets any. Slices inherit that.
  Source watched() const;
  bool isWatched() const { return watched_; }

  uint64_t size() const { return size_; }
  const std::string& path() const;
  const FileStamp& stamp() const;

  // The part from `begin` to `end`, with offsets starting at 0 again.
  Source slice(uint64_t begin, uint64_t end) const;

  // Both stop at size(), and throw FileChanged if the file has become shorter.
  size_t readInto(char* buffer, uint64_t offset, size_t length) const;
  std::string read(uint64_t offset, size_t length) const;

  // Whether the file was written to since it was opened.
  bool hasChanged() const;

  // A copy that also feeds `digester` whenever a read continues where the digest stands, so that one pass
  // both scans and hashes. For one thread at a time.
  Source feeding(Digester& digester) const;

  // Feeds `digester` whatever it has not seen yet.
  Digest finishDigest(Digester& digester) const;
  Digest digest() const;

 private:
  struct File;
  std::shared_ptr<File> file_;
  uint64_t begin_ = 0;
  uint64_t size_ = 0;
  Digester* digester_ = nullptr;
  bool watched_ = false;
};

}  // namespace irnav
