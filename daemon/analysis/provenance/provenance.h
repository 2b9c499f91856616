// Where each node of a stage came from: its own call stack, and the Cell that it ran in. The frames that a
// dump prints may be another call's, so the true ones are traced from a stage that still has every call.
// docs/sources.md describes the method.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/traits.h"

namespace irnav {

using StackId = uint32_t;
using CellId = uint32_t;

// A node keeps about this many origins at most. One with more is in a function that is called everywhere.
constexpr size_t kMostOrigins = 1000;

// One place that a node came from. Either part is kNone where it is not known.
struct Origin {
  StackId stack = kNone;
  CellId cell = kNone;
  auto operator<=>(const Origin&) const = default;
};

// Why a node has its origins.
enum class Basis : uint8_t {
  Printed,  // the dump says so, or says nothing
  Traced,   // the program's calls lead to it
  Forward,  // it is a gradient, and they are its forward node's
  Served,   // the compiler inserted it, and they are those of the node that it serves
  Fused,    // it is a fused kernel, and they are those of the nodes in it
};

struct Attribution {
  std::vector<Origin> origins;  // the best first
  Basis basis = Basis::Printed;
  bool doubtful = false;  // the first origin's line may be wrong for it
  NodeId served = kNone;  // for Basis::Served, if that node is still in the stage

  bool isKnown() const { return !origins.empty(); }
};

// The stacks and Cells that origins refer to. Stacks share their outer frames.
class OriginTable {
 public:
  StackId push(StackId caller, const Frame& frame);
  CellId cell(std::string_view path);

  std::vector<const Frame*> frames(StackId stack) const;  // innermost first
  // The innermost frame of the user's code, else the innermost. Null for no stack.
  const Frame* source(StackId stack) const;
  const std::string& path(CellId cell) const { return cells_[cell]; }

  // Whether all have the same source line.
  bool agreeOnLine(std::span<const Origin> origins) const;
  // Drops those that differ from an earlier one only in the framework's frames.
  void dropRepeats(std::vector<Origin>& origins) const;

  size_t memoryBytes() const;

 private:
  struct Entry {
    uint32_t frame = 0;
    StackId caller = kNone;
    uint32_t userFrame = kNone;  // the innermost
    Hash userFrames = 0;         // of all of them
  };

  std::vector<Frame> frames_;
  std::vector<Entry> stacks_;
  std::vector<std::string> cells_;
  std::unordered_map<Hash, uint32_t> frameIds_;
  std::unordered_map<Hash, StackId> stackIds_;
  std::unordered_map<Hash, CellId> cellIds_;
};

struct Provenance {
  OriginTable table;
  std::vector<Attribution> nodes;  // by NodeId

  // The line to show for a node: the source of its first origin, `shared` if that is doubtful.
  std::optional<Frame> source(NodeId node) const;
  // The path of its Cell below the user's top Cell. Nothing unless all its origins surely have that one.
  std::optional<std::string_view> cell(NodeId node) const;

  size_t memoryBytes() const;
};

}  // namespace irnav
