// Bytes that wait to be sent. A reply cannot be taken back once it has begun, so it is made in full first,
// and a client may leave it unread for good. Rows repeat their keys and paths, so all but the start of a long
// parcel is kept compressed, in a small part of the room.
#pragma once

#include <list>
#include <string>
#include <string_view>

namespace irnav {

class Parcel {
 public:
  Parcel() = default;
  explicit Parcel(std::string_view bytes) { append(bytes); }

  void append(std::string_view bytes);
  void append(Parcel other);
  std::string takePiece();  // from the front; it must not be empty

  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  size_t memoryBytes() const { return memoryBytes_; }

 private:
  struct Piece {
    std::string bytes;
    size_t fullSize = 0;  // It is 0 unless the bytes are compressed.
  };
  void compress(Piece& piece);

  std::list<Piece> pieces_;
  size_t size_ = 0;
  size_t memoryBytes_ = 0;
};

}  // namespace irnav
