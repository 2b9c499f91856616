#include "readers/tensors/npy.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>

#include "model/abstract.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::tensors {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kNpyMagic = "\x93NUMPY";

// What follows `'key':` in the header, which is a Python dictionary.
std::string_view headerValue(std::string_view header, std::string_view key) {
  const size_t at = header.find(key);
  const size_t colon = at == std::string_view::npos ? at : header.find(':', at);
  if (colon == std::string_view::npos) throw Error(fmt::format("has a header without '{}'", key));
  return trimLeft(header.substr(colon + 1));
}

Scalar scalarOfCode(std::string_view code) {
  using enum Scalar;
  constexpr std::array<std::pair<std::string_view, Scalar>, 18> kCodes = {{{"f4", Float32},
                                                                           {"f2", Float16},
                                                                           {"f8", Float64},
                                                                           {"b1", Bool},
                                                                           {"i1", Int8},
                                                                           {"i2", Int16},
                                                                           {"i4", Int32},
                                                                           {"i8", Int64},
                                                                           {"u1", UInt8},
                                                                           {"u2", UInt16},
                                                                           {"u4", UInt32},
                                                                           {"u8", UInt64},
                                                                           {"c8", Complex64},
                                                                           {"c16", Complex128},
                                                                           {"T2", BFloat16},
                                                                           {"V2", BFloat16},
                                                                           {"E2", BFloat16},
                                                                           {"bfloat16", BFloat16}}};
  const auto* found = std::ranges::find(kCodes, code, [](const auto& entry) { return entry.first; });
  if (found != kCodes.end()) return found->second;
  if (code.starts_with('O')) throw Error("holds pickled Python objects, which irnav does not load");
  throw Error(fmt::format("has the element type '{}', which is no number that MindSpore dumps",
                          printable(shortened(code, 20))));
}

void readDescription(std::string_view dictionary, NpyHeader& header) {
  std::string_view code = headerValue(dictionary, "descr");
  if (!consume(code, "'") && !consume(code, "\"")) throw Error("holds records, not numbers");
  code = code.substr(0, code.find_first_of("'\""));
  header.bigEndian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  header.label = scalarOfCode(code);

  const std::string_view sizes = headerValue(dictionary, "shape");
  const size_t close = sizes.find(')');
  bool isValid = sizes.starts_with('(') && close != std::string_view::npos;
  for (const std::string_view size : split(isValid ? sizes.substr(1, close - 1) : "", ',')) {
    if (trim(size).empty()) continue;
    header.shape.push_back(parseInteger(trim(size)).value_or(-1));
    isValid = isValid && header.shape.back() >= 0;
  }
  if (!isValid) throw Error("has a header whose shape is no list of sizes");
  header.columnMajor = headerValue(dictionary, "fortran_order").starts_with("True") &&
                       std::ranges::count_if(header.shape, [](int64_t size) { return size > 1; }) > 1;
}

// CPU runs many half-precision kernels in Float32, and dumps those bytes under the graph's type.
Scalar storedType(const NpyHeader& header, uint64_t bodyBytes) {
  const auto elements = elementCount(header.shape);
  const auto holds = [&](Scalar type) {
    return elements && bodyBytes % bytesOf(type) == 0 &&
           bodyBytes / bytesOf(type) == static_cast<uint64_t>(*elements);
  };
  if (holds(header.label)) return partOf(header.label);
  if (isFloating(header.label) && bytesOf(header.label) == 2 && holds(Scalar::Float32))
    return Scalar::Float32;
  const bool isShort = !elements || bodyBytes / bytesOf(header.label) < static_cast<uint64_t>(*elements);
  throw Error(fmt::format("{}: the header says {} {}, but {} follow",
                          isShort ? "is cut, or its header is wrong" : "is longer than its header says",
                          nameOf(header.label), shortened(formatShape(header.shape), 80),
                          counted(bodyBytes, "byte")));
}

}  // namespace

Scalar scalarNamed(std::string_view name) {
  const std::string lower = lowerCase(name);
  name = lower;
  consume(name, "dt_");
  if (name == "float") return Scalar::Float32;
  if (name == "double") return Scalar::Float64;
  if (name == "bf16") return Scalar::BFloat16;
  for (auto type = Scalar::Complex128; type != Scalar::Unknown;
       type = static_cast<Scalar>(static_cast<int>(type) - 1)) {
    if (lowerCase(nameOf(type)) == name) return type;
  }
  return Scalar::Unknown;
}

NpyHeader parseNpyHeader(std::string_view head, uint64_t fileBytes, Scalar named) {
  if (head.empty()) throw Error("is empty, or still being written");
  if (head.starts_with("PK")) throw Error("is a zip archive, as numpy.savez writes it");
  if (head.starts_with('\x80')) throw Error("is a pickle, which irnav does not load");
  if (!head.starts_with(kNpyMagic.substr(0, head.size())))
    throw Error("is no .npy file: it starts with other bytes");
  constexpr size_t kLengthAt = 8;
  const size_t lengthBytes = head.size() > kLengthAt && head[kNpyMagic.size()] != 1 ? 4 : 2;
  if (head.size() < kLengthAt + lengthBytes) throw Error("is cut inside its header");
  if (const int version = static_cast<uint8_t>(head[kNpyMagic.size()]); version < 1 || version > 3)
    throw Error(fmt::format("has version {} of the .npy format, which irnav does not know", version));
  size_t length = 0;
  for (size_t at = lengthBytes; at-- > 0;) length = length << 8 | static_cast<uint8_t>(head[kLengthAt + at]);

  NpyHeader header{.bodyOffset = kLengthAt + lengthBytes + length};
  if (header.bodyOffset > fileBytes) throw Error("is cut inside its header");
  if (header.bodyOffset > head.size())
    throw Error(fmt::format("has a header over the limit of {} bytes", NpyFile::kHeadBytes));
  readDescription(head.substr(kLengthAt + lengthBytes, length), header);
  header.stored = storedType(header, fileBytes - header.bodyOffset);
  header.count = (fileBytes - header.bodyOffset) / bytesOf(header.stored);
  // NumPy has no such type, so Ascend stores it as Float32.
  if (named == Scalar::BFloat16 && header.stored == Scalar::Float32) header.label = named;
  return header;
}

NpyFile::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

NpyFile::NpyFile(std::string path, Scalar named) : path_(std::move(path)) {
  descriptor_.number = open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  const auto stamp = descriptor_.number < 0 ? std::nullopt : stampOf(descriptor_.number);
  if (!stamp) throwFileError(path_, errno);
  if (!stamp->isFile()) throw Error(path_ + " is no regular file");
  std::string head(std::min<uint64_t>(stamp->size, kHeadBytes), '\0');
  readBytes(0, head);
  head_ = std::move(head);
  try {
    header_ = parseNpyHeader(head_, stamp->size, named);
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}", path_, error.what()));
  }
}

void NpyFile::readBytes(uint64_t offset, std::span<char> into) const {
  if (offset + into.size() <= head_.size())
    return static_cast<void>(head_.copy(into.data(), into.size(), offset));
  while (!into.empty()) {
    const ssize_t count = pread(descriptor_.number, into.data(), into.size(), static_cast<off_t>(offset));
    if (count == 0) throw Error(path_ + " became shorter while it was being read");
    if (count < 0 && errno != EINTR) throwFileError(path_, errno);
    offset += std::max<ssize_t>(count, 0);
    into = into.subspan(std::max<ssize_t>(count, 0));
  }
}

std::span<const char> NpyFile::read(uint64_t first, std::span<char> buffer) const {
  const size_t size = bytesOf(header_.stored);
  buffer = buffer.first(std::min<uint64_t>(buffer.size() / size, header_.count - first) * size);
  readBytes(header_.bodyOffset + first * size, buffer);
  for (size_t at = 0; header_.bigEndian && at < buffer.size(); at += size)
    std::ranges::reverse(buffer.subspan(at, size));
  return buffer;
}

void NpyFile::useRowOrder() {
  if (!header_.columnMajor || header_.count == 0) return;
  const uint64_t bytes = header_.count * bytesOf(header_.stored);
  if (bytes > limits::kColumnMajorBytes) {
    throw Error(
        fmt::format("{} is in Fortran order and over the limit of {} MiB for that: save it in C order", path_,
                    limits::kColumnMajorBytes / limits::kMiB));
  }
  std::string columns(bytes, '\0');
  readBytes(header_.bodyOffset, columns);
  head_.resize(header_.bodyOffset + bytes);
  const Shape& shape = header_.shape;
  const size_t size = bytesOf(header_.stored) * (partOf(header_.label) == header_.label ? 1 : 2);
  for (size_t from = 0; from < bytes / size; ++from) {
    size_t to = 0;
    size_t rest = from;
    for (const int64_t length : shape) {
      to = to * length + rest % length;
      rest /= length;
    }
    columns.copy(&head_[header_.bodyOffset + to * size], size, from * size);
  }
  header_.columnMajor = false;
}

}  // namespace irnav::tensors
