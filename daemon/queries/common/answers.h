// The parts that most answers are made of. They own their data, so an answer outlives the stages that it came
// from. What each member means to a client is said once, in the field lists of protocol/.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/details.h"
#include "model/place.h"
#include "model/traits.h"

namespace irnav {

// A list that may have been cut, and then knows how many items are missing from its end.
template <typename Item>
struct Listing : std::vector<Item> {
  size_t omitted = 0;

  // Whether one more item fits. If not, that item is counted as omitted, and need not be made.
  bool admits(size_t limit) {
    if (this->size() >= limit) ++omitted;
    return omitted == 0;
  }
};

struct Location : Place {
  std::optional<uint32_t> length = {};
  std::string text = {};
};

// Whose call stack a frame is of: the node's own, or that of a node which was merged into it, which it is the
// gradient of, which it was inserted for, or which it holds as a fused kernel.
enum class FrameOrigin : uint8_t { Own, Merged, Forward, Served, Fused };

struct FrameInfo : Place {
  std::optional<uint32_t> endLine = {};
  std::optional<uint32_t> endColumn = {};
  std::string text = {};
  bool user = false;
  bool shared = false;

  // These are set once the file has been looked for on this machine.
  std::optional<bool> found = {};
  std::optional<std::string> dumpPath = {};
  std::optional<uint32_t> dumpLine = {};
  std::optional<size_t> indent = {};
  bool edited = false;

  std::optional<uint32_t> stack = {};  // It is set in a list of a node's frames.
  std::optional<FrameOrigin> origin = {};

  bool operator==(const FrameInfo&) const = default;
};

// The last three are operands that have no single definition.
enum class NodeKind : uint8_t {
  Unknown,
  Node,
  Parameter,
  Argument,
  Graph,
  Declaration,
  Constant,
  Undefined,
  Ambiguous
};

struct NodeInfo : Location {
  NodeKind kind = NodeKind::Unknown;
  std::string name = {};
  std::string op = {};
  std::string callee = {};
  std::string label = {};
  TypeDetails type = {};
  std::string scope = {};
  std::string graph = {};
  std::optional<FrameInfo> source = {};
  std::optional<std::string> cell = {};
  bool branch = false;
  bool weight = false;
  bool input = false;
  bool backward = false;
};

// The other end of a link between a forward node and a gradient node.
struct GradientNode : NodeInfo {
  bool candidate = false;
};

// What a node's input was, in each respect in which the node changes it.
struct FormerType {
  std::optional<Shape> shape;
  std::string type;
  std::string format;
};

struct ChangingNode : NodeInfo {
  std::optional<FormerType> was = {};
};

struct StageInfo : Place {
  std::string name = {};
};

}  // namespace irnav
