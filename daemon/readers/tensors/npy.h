// NumPy's .npy files, as MindSpore writes them and as NumPy saves them again.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/tensor.h"

namespace irnav::tensors {

struct NpyHeader {
  Scalar label = Scalar::Unknown;   // the type that the file claims
  Scalar stored = Scalar::Unknown;  // that of its bytes, and of one part of a complex number
  Shape shape;
  uint64_t count = 0;  // of stored values
  size_t bodyOffset = 0;
  bool bigEndian = false;
  bool columnMajor = false;  // It is false where the order makes no difference.
};

// `head` is the start of a file of `fileBytes`, and `named` the type in its name. Throws an Error that goes
// on from the file's name: "is cut…".
NpyHeader parseNpyHeader(std::string_view head, uint64_t fileBytes, Scalar named = Scalar::Unknown);

// From any spelling in a file name or a table: Float32, float32, DT_FLOAT.
Scalar scalarNamed(std::string_view name);

// An open file. One that is small is read whole by the one call that reads its header.
class NpyFile {
 public:
  static constexpr size_t kHeadBytes = 4096;

  explicit NpyFile(std::string path, Scalar named = Scalar::Unknown);
  NpyFile(const NpyFile&) = delete;
  NpyFile& operator=(const NpyFile&) = delete;
  ~NpyFile() = default;

  const NpyHeader& header() const { return header_; }

  // As many stored values from `first` on as fit into `buffer`, in this machine's byte order.
  std::span<const char> read(uint64_t first, std::span<char> buffer) const;

  // From then on, read() gives the values row by row whatever the file's order. This holds them in memory.
  void useRowOrder();

 private:
  struct Descriptor {
    int number = -1;
    ~Descriptor();
  };
  void readBytes(uint64_t offset, std::span<char> into) const;

  std::string path_;
  Descriptor descriptor_;
  NpyHeader header_;
  std::string head_;
};

}  // namespace irnav::tensors
