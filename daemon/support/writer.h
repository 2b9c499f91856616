// Takes a value piece by piece, so that a long answer becomes JSON or MessagePack without first being a tree.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "support/value.h"

namespace irnav {

class Writer {
 public:
  virtual ~Writer() = default;

  virtual void null() = 0;
  virtual void flag(bool value) = 0;
  virtual void integer(int64_t value) = 0;
  virtual void real(double value) = 0;
  virtual void text(std::string_view value) = 0;  // Any bytes may be given.

  virtual void openList(size_t size) = 0;
  virtual void closeList() {}

  // Counting the members costs a pass over them. Without this, `size` may be anything.
  virtual bool needsMapSizes() const { return false; }
  virtual void openMap(size_t size) = 0;
  virtual void key(std::string_view name) = 0;
  virtual void closeMap() {}

  void add(const Value& value);
};

// One value that has yet to be written.
using Writable = std::function<void(Writer&)>;
Writable writable(Value value);
Value valueFrom(const Writable& write);

// Takes encoded bytes, in pieces of about kPieceBytes.
using ByteSink = std::function<void(std::string_view)>;
constexpr size_t kPieceBytes = size_t{64} << 10;

}  // namespace irnav
