// Streams a source line by line through one small buffer: reading a 50 MB file into fresh memory costs six
// times as much as reading it in chunks. Line ends are found 64 bytes at a time with the widest vector
// instructions that the processor has.
#pragma once

#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <string_view>

#include "support/read_buffer.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav {

struct Line {
  std::string_view text;  // without its \n, but with any \r; valid until the next line is read
  uint64_t offset = 0;
  uint32_t number = 0;
  bool tooLong = false;  // over limits::kLineBytes: `text` is only its start
};

// The text of a watched source has to be tidied before it is read.
struct MetStrayCharacters : std::exception {};

class LineReader {
 public:
  // `onChunk` sees all the text, each piece before any line that ends in it.
  using ChunkListener = std::function<void(std::string_view)>;
  LineReader(Source source, const Task& task, ChunkListener onChunk = {});

  // Calls task.checkpoint() once for each chunk.
  bool next(Line& line) {
    if (nextEnd_ == endCount_ && !refill()) return false;
    const size_t end = ends_[nextEnd_++];
    line = {{text_.data() + start_, end - start_}, bufferOffset_ + start_, ++number_, tooLong_};
    start_ = end + 1;
    return true;
  }

  // Passes over the next lines that start with `prefix`, as far as they have been read already, and leaves
  // the last of them in `line`. It takes a fraction of the time of next().
  [[gnu::always_inline]] void skipStarting(std::string_view prefix, Line& line) {
    size_t last = start_;
    size_t start = start_;
    size_t next = nextEnd_;
    while (next < endCount_ && ends_[next] - start >= prefix.size() &&
           std::memcmp(text_.data() + start, prefix.data(), prefix.size()) == 0) {
      last = start;
      start = ends_[next++] + 1;
    }
    if (next == nextEnd_) return;
    number_ += static_cast<uint32_t>(next - nextEnd_);
    line = {{text_.data() + last, start - 1 - last}, bufferOffset_ + last, number_};
    start_ = start;
    nextEnd_ = next;
  }

  // Where the next line starts; size() after the last.
  uint64_t offset() const {
    return tooLong_ ? readOffset_ : std::min(bufferOffset_ + start_, source_.size());
  }

 private:
  bool refill();
  void skipRestOfLine();

  Source source_;
  const Task& task_;
  ChunkListener onChunk_;
  ReadBuffer buffer_;
  std::string_view text_;
  std::unique_ptr<uint32_t[]> ends_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it
  size_t endCount_ = 0;
  size_t nextEnd_ = 0;
  size_t start_ = 0;
  uint64_t bufferOffset_ = 0;
  uint64_t readOffset_ = 0;
  uint32_t number_ = 0;
  bool tooLong_ = false;
};

}  // namespace irnav
