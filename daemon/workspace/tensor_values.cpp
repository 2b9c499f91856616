#include "workspace/tensor_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>

#include "analysis/tensors/arithmetic.h"
#include "support/error.h"

namespace irnav {
namespace {

using tensors::NpyFile;
using tensors::NpyHeader;

// Two of these stay in the core's own cache between being copied and being used.
constexpr size_t kPieceBytes = size_t{128} << 10;

std::span<char> pieceBuffer(size_t which) {
  struct alignas(64) Buffers {
    std::array<std::array<char, kPieceBytes>, 2> bytes;
  };
  thread_local const auto kBuffers = std::make_unique<Buffers>();
  return kBuffers->bytes[which];
}

NpyFile openTensor(DumpedTensor tensor) {
  return NpyFile(tensor.files.placeOf(tensor.id).path, tensor.files.namedType(tensor.id));
}

template <typename Use>
void forEachPiece(const NpyFile& file, const Task& task, const Use& use) {
  const NpyHeader& header = file.header();
  for (uint64_t first = 0; first < header.count; first += kPieceBytes / bytesOf(header.stored)) {
    task.checkpoint();
    use(file.read(first, pieceBuffer(0)));
  }
}

// Calls `use` with the same stretch of both, until it returns false. It says whether that never happened.
template <typename Use>
bool allPieces(const NpyFile& good, const NpyFile& bad, const Task& task, const Use& use) {
  const size_t goodBytes = bytesOf(good.header().stored);
  const size_t badBytes = bytesOf(bad.header().stored);
  const size_t values = kPieceBytes / std::max(goodBytes, badBytes);
  for (uint64_t first = 0; first < good.header().count; first += values) {
    task.checkpoint();
    if (!use(good.read(first, pieceBuffer(0).first(values * goodBytes)),
             bad.read(first, pieceBuffer(1).first(values * badBytes))))
      return false;
  }
  return true;
}

Deviation compareFiles(const NpyFile& good, const NpyFile& bad, const Task& task) {
  const Scalar goodType = good.header().stored;
  const Scalar badType = bad.header().stored;
  if (good.header().count != bad.header().count) return {.kind = Deviation::Kind::Size, .error = 1};
  const auto areEqual = [](std::span<const char> one, std::span<const char> other) {
    return std::memcmp(one.data(), other.data(), one.size()) == 0;
  };
  if (goodType == badType && allPieces(good, bad, task, areEqual)) return {Deviation::Kind::Identical};
  DeviationSum sum;
  allPieces(good, bad, task, [&](std::span<const char> wanted, std::span<const char> got) {
    sum.add(goodType, wanted, badType, got);
    return true;
  });
  Deviation deviation = sum.result();
  // Integers above 2^53 can differ and still widen to one double.
  if (goodType == badType && !isFloating(goodType) && !deviation.isInexact())
    deviation = {.kind = Deviation::Kind::Values, .error = 0x1p-53, .largest = 1};
  return deviation;
}

}  // namespace

TensorScan scanTensor(DumpedTensor tensor, const Task& task) {
  if (const ValueRange* row = tensor.files.rowOf(tensor.id)) return {row->specials(), row->shape};
  const NpyFile file = openTensor(tensor);
  const NpyHeader& header = file.header();
  TensorScan scan = {.shape = header.shape,
                     .bytes = header.count * bytesOf(header.stored),
                     .isMislabelled = header.label == Scalar::Float16 && header.stored != header.label};
  if (!isFloating(header.stored)) return scan;
  forEachPiece(file, task,
               [&](std::span<const char> piece) { scan.specials.add(specialsIn(header.stored, piece)); });
  return scan;
}

ValueRange rangeOfTensor(DumpedTensor tensor, const Task& task) {
  if (const ValueRange* row = tensor.files.rowOf(tensor.id)) return *row;
  const NpyFile file = openTensor(tensor);
  RangeSum sum;
  forEachPiece(file, task, [&](std::span<const char> piece) { sum.add(file.header().stored, piece); });
  ValueRange range = sum.result();
  range.type = file.header().label;
  range.shape = file.header().shape;
  return range;
}

Deviation compareTensors(DumpedTensor good, DumpedTensor bad, const Task& task) {
  if (good.files.rowOf(good.id) != nullptr || bad.files.rowOf(bad.id) != nullptr)
    return deviationOfFigures(rangeOfTensor(good, task), rangeOfTensor(bad, task));
  if (good.files.layoutOf(good.id) != bad.files.layoutOf(bad.id)) {
    throw Error(
        fmt::format(R"({} has another layout than its counterpart: dump both with "trans_flag": true)",
                    bad.files.placeOf(bad.id).path));
  }
  // Reordering holds a whole tensor, so only one thread at a time may.
  static std::mutex reordering;
  std::unique_lock turn(reordering, std::defer_lock);
  NpyFile goodFile = openTensor(good);
  NpyFile badFile = openTensor(bad);
  if (goodFile.header().columnMajor != badFile.header().columnMajor) {
    turn.lock();
    goodFile.useRowOrder();
    badFile.useRowOrder();
  }
  Deviation deviation = compareFiles(goodFile, badFile, task);
  deviation.type = lessPrecise(goodFile.header().label, badFile.header().label);
  return deviation;
}

}  // namespace irnav
