#include "support/source.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "support/error.h"
#include "support/limits.h"
#include "support/read_buffer.h"
#include "support/rewrite.h"
#include "support/text.h"

namespace irnav {

struct Source::File {
  std::string path;
  int descriptor = -1;
  FileStamp stamp;
  bool endsLinesWithReturn = false;
  std::optional<std::string> text;  // when it is not read from the descriptor
  std::optional<Origins> origins;

  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor >= 0) close(descriptor);
  }
};

namespace {

void requireRegularFile(const std::string& path, const std::optional<FileStamp>& stamp) {
  if (!stamp) throwFileError(path, errno);
  if (stamp->isFolder()) throw Error(path + " is a folder: name one of the files in it");
  if (!stamp->isFile())
    throw Error(path + " is a pipe, socket or device, not a file: save the dump to a file");
}

struct Encoding {
  bool isUtf16 = false;
  bool bigEndian = false;
  size_t markBytes = 0;
};

Encoding detectEncoding(std::string_view head) {
  if (head.starts_with("\xEF\xBB\xBF")) return {false, false, 3};
  if (head.starts_with("\xFF\xFE")) return {true, false, 2};
  if (head.starts_with("\xFE\xFF")) return {true, true, 2};
  // Without a mark: dumps start with ASCII, so in UTF-16 exactly every other byte is zero.
  for (const size_t zeros : {0, 1}) {
    bool alternates = head.size() >= 16;
    for (size_t at = 0; at < head.size(); ++at) alternates &= (head[at] == '\0') == (at % 2 == zeros);
    if (alternates) return {true, zeros == 0, 0};
  }
  return {};
}

constexpr size_t kHeadBytes = 256;

bool hasOnlyReturns(std::string_view text) { return !contains(text, "\n") && contains(text, "\r"); }

}  // namespace

Source Source::open(const std::string& path) {
  requireRegularFile(path, stampOf(path));  // before opening, which is not harmless on a device
  auto file = std::make_shared<File>();
  file->path = path;
  file->descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file->descriptor < 0) throwFileError(path, errno);
  const std::optional<FileStamp> stamp = stampOf(file->descriptor);
  requireRegularFile(path, stamp);
  file->stamp = stamp.value_or(FileStamp());

  Source source;
  source.file_ = file;
  source.size_ = file->stamp.size;
  const std::string head = source.read(0, kHeadBytes);
  const Encoding encoding = detectEncoding(std::string_view(head).substr(0, 16));
  if (!encoding.isUtf16) {
    // A progress bar above the dump has bare returns too, but then newlines follow.
    file->endsLinesWithReturn = hasOnlyReturns(head) && hasOnlyReturns(source.read(0, limits::kMiB));
    return source.slice(encoding.markBytes, source.size_);
  }

  if (source.size_ > limits::kUtf16FileBytes) {
    throw Error(fmt::format("{} is UTF-16 and over the limit of {} MiB for such files: convert it with iconv",
                            path, limits::kUtf16FileBytes / limits::kMiB));
  }
  source.size_ =
      file->text.emplace(utf16ToUtf8(source.read(encoding.markBytes, source.size_), encoding.bigEndian))
          .size();
  return source;
}

Source Source::fromText(std::string text) {
  auto file = std::make_shared<File>();
  Source source;
  source.size_ = file->text.emplace(std::move(text)).size();
  source.file_ = std::move(file);
  return source;
}

Source Source::withText(std::string text) const {
  Source source = fromText(std::move(text));
  source.file_->path = path();
  source.file_->stamp = stamp();
  return source;
}

Source Source::withText(RewrittenText text) const {
  auto [made, origins] = std::move(text).finish();
  Source source = withText(std::move(made));
  source.file_->origins = std::move(origins);
  return source;
}

const Origins* Source::origins() const { return file_->origins ? &*file_->origins : nullptr; }

uint32_t Source::fileLine(uint32_t line) const {
  return file_->origins ? file_->origins->inOriginal({line}).line : line;
}

size_t Source::memoryBytes() const {
  return (file_->text ? file_->text->capacity() : 0) + (file_->origins ? file_->origins->memoryBytes() : 0);
}

Source Source::watched() const {
  Source copy = *this;
  copy.watched_ = true;
  return copy;
}

const std::string& Source::path() const { return file_->path; }
const FileStamp& Source::stamp() const { return file_->stamp; }

Source Source::slice(uint64_t begin, uint64_t end) const {
  Source part;
  part.file_ = file_;
  part.watched_ = watched_;
  end = std::min(end, size_);
  begin = std::min(begin, end);
  part.begin_ = begin_ + begin;
  part.size_ = end - begin;
  return part;
}

size_t Source::readInto(char* buffer, uint64_t offset, size_t length) const {
  if (offset >= size_) return 0;
  length = std::min<uint64_t>(length, size_ - offset);
  size_t done = file_->text ? file_->text->copy(buffer, length, begin_ + offset) : 0;
  while (done < length) {
    const ssize_t count =
        pread(file_->descriptor, buffer + done, length - done, static_cast<off_t>(begin_ + offset + done));
    if (count == 0) throw FileChanged(file_->path + " became shorter while it was being read");
    if (count < 0 && errno != EINTR) throwFileError(file_->path, errno);
    done += std::max<ssize_t>(count, 0);
  }
  if (file_->endsLinesWithReturn) std::replace(buffer, buffer + length, '\r', '\n');
  if (digester_ != nullptr && digester_->bytesAdded() == offset) digester_->add({buffer, length});
  return length;
}

std::string Source::read(uint64_t offset, size_t length) const {
  std::string text(offset < size_ ? std::min<uint64_t>(length, size_ - offset) : 0, '\0');
  readInto(text.data(), offset, text.size());
  return text;
}

bool Source::hasChanged() const {
  return file_->descriptor >= 0 && stampOf(file_->descriptor) != file_->stamp;
}

Source Source::feeding(Digester& digester) const {
  Source copy = *this;
  copy.digester_ = &digester;
  return copy;
}

Digest Source::finishDigest(Digester& digester) const {
  constexpr size_t kChunk = size_t{256} << 10;  // stays in the core's own cache between copy and hash
  const Source fed = feeding(digester);
  for (ReadBuffer buffer; digester.bytesAdded() < size_;) buffer.refill(fed, digester.bytesAdded(), kChunk);
  return digester.digest();
}

Digest Source::digest() const {
  Digester digester;
  return finishDigest(digester);
}

}  // namespace irnav
