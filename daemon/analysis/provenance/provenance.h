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
using PathId = uint32_t;

// A node keeps about this many origins at most. One with more is in a function that is called everywhere.
constexpr size_t kMostOrigins = 1000;

// One place that a node came from. Either part is kNone where it is not known.
struct CallOrigin {
  StackId stack = kNone;
  PathId cell = kNone;
  auto operator<=>(const CallOrigin&) const = default;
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
  std::vector<CallOrigin> origins;  // the best first
  Basis basis = Basis::Printed;
  bool doubtful = false;  // the first origin's line may be wrong for it
  PathId scope = kNone;   // as the dump would print it if it were right; kNone where it is all we have
  NodeId served = kNone;  // for Basis::Served, if that node is still in the stage

  bool isKnown() const { return !origins.empty(); }
};

// The stacks, Cells and scopes that origins refer to. Stacks share their outer frames.
class OriginTable {
 public:
  enum class Functions : uint8_t { Omitted, Listed };

  // `function` is the frame of the whole function that `frame` is in.
  StackId push(StackId caller, const Frame& frame, const Frame* function = nullptr);
  PathId intern(std::string_view path);

  std::vector<const Frame*> frames(StackId stack,
                                   Functions functions = Functions::Omitted) const;  // innermost first
  // The innermost frame of the user's code, else the innermost. Null for no stack.
  const Frame* source(StackId stack) const;
  const std::string& path(PathId id) const { return paths_[id]; }

  // Whether all have the same source line.
  bool agreeOnLine(std::span<const CallOrigin> origins) const;
  // Drops those that differ from an earlier one only in the framework's frames.
  void dropRepeats(std::vector<CallOrigin>& origins) const;

  size_t memoryBytes() const;

 private:
  struct Entry {
    uint32_t frame = 0;
    uint32_t function = kNone;
    StackId caller = kNone;
    uint32_t userFrame = kNone;  // the innermost
    Hash userFrames = 0;         // of all of them
  };

  uint32_t indexOf(const Frame& frame);

  std::vector<Frame> frames_;
  std::vector<Entry> stacks_;
  std::vector<std::string> paths_;
  std::unordered_map<Hash, uint32_t> frameIds_;
  std::unordered_map<Hash, StackId> stackIds_;
  std::unordered_map<Hash, PathId> pathIds_;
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
