// loc(…) as stacks of source frames: a call site makes one longer, a fused location gives several.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "model/frame.h"
#include "readers/mlir/aliases.h"

namespace irnav::mlir {

struct Location {
  std::string name;                           // the outermost one given, such as a layer's
  std::vector<std::vector<uint32_t>> stacks;  // indices into Locations::frames, innermost first
};

class Locations {
 public:
  explicit Locations(Aliases& aliases) : aliases_(aliases) {}

  // `index` is the word loc.
  Location read(const Statement& statement, size_t index);

  std::vector<Frame> frames;

 private:
  // Each moves `index` past what it read.
  Location readAny(const Statement& statement, size_t& index);
  Location readNamed(const Statement& statement, size_t& index);
  Location readCallSite(const Statement& statement, size_t& index);
  Location readFused(const Statement& statement, size_t& index);
  uint32_t readFrame(const Statement& statement, size_t& index);
  const Location& ofAlias(NodeId alias);

  Aliases& aliases_;
  std::unordered_map<NodeId, Location> known_;
  std::unordered_map<Hash, uint32_t> frameIndex_;
  size_t depth_ = 0;
};

}  // namespace irnav::mlir
