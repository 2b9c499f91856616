#include "frontends/loop/parcel.h"

#include <zstd.h>

#include <new>

#include "support/writer.h"

namespace irnav {
namespace {

constexpr size_t kPlainBytes = 4 * kPieceBytes;

// On bytes of our own making, zstd can only run out of memory.
size_t checkedSize(size_t result) {
  if (ZSTD_isError(result) != 0) throw std::bad_alloc();
  return result;
}

}  // namespace

void Parcel::append(std::string_view bytes) {
  while (!bytes.empty()) {
    if (pieces_.empty() || pieces_.back().fullSize > 0 || pieces_.back().bytes.size() == kPieceBytes)
      pieces_.emplace_back();
    Piece& last = pieces_.back();
    const std::string_view part = bytes.substr(0, kPieceBytes - last.bytes.size());
    last.bytes += part;
    size_ += part.size();
    memoryBytes_ += part.size();
    bytes.remove_prefix(part.size());
    if (last.bytes.size() == kPieceBytes && size_ > kPlainBytes) compress(last);
  }
}

void Parcel::append(Parcel other) {
  if (!empty() && other.size_ <= kPlainBytes) {
    while (!other.empty()) append(other.takePiece());
    return;
  }
  pieces_.splice(pieces_.end(), other.pieces_);
  size_ += other.size_;
  memoryBytes_ += other.memoryBytes_;
}

void Parcel::compress(Piece& piece) {
  constexpr int kQuickLevel = 1;
  std::string room(ZSTD_compressBound(piece.bytes.size()), '\0');
  const size_t size = checkedSize(
      ZSTD_compress(room.data(), room.size(), piece.bytes.data(), piece.bytes.size(), kQuickLevel));
  piece.fullSize = piece.bytes.size();
  room.substr(0, size).swap(piece.bytes);
  memoryBytes_ = memoryBytes_ - piece.fullSize + size;
}

std::string Parcel::takePiece() {
  Piece piece = std::move(pieces_.front());
  pieces_.pop_front();
  memoryBytes_ -= piece.bytes.size();
  size_ -= piece.fullSize > 0 ? piece.fullSize : piece.bytes.size();
  if (piece.fullSize == 0) return std::move(piece.bytes);
  std::string full(piece.fullSize, '\0');
  checkedSize(ZSTD_decompress(full.data(), full.size(), piece.bytes.data(), piece.bytes.size()));
  return full;
}

}  // namespace irnav
