// A drawing before layout: boxes, arrows between them, and frames around them.
#pragma once

#include <string>
#include <vector>

#include "model/dump.h"

namespace irnav {

// What a diff says about a node, or about the nodes in a box.
enum class Mark : uint8_t { None, Added, Changed, Removed };

struct Picture {
  struct Box {
    enum class Kind : uint8_t { Operation, Input, Weight, Conversion, Collective, Plumbing, Group };
    std::vector<std::string> lines;
    Kind kind = Kind::Operation;
    Mark mark = Mark::None;
    uint32_t frame = kNone;
    bool focus = false;
  };
  struct Arrow {
    uint32_t from = 0;
    uint32_t to = 0;
    std::string label = {};
    bool indirect = false;  // it crosses a call, or only orders side effects
  };
  struct Frame {
    std::string title;
    uint32_t parent = kNone;  // an earlier frame
  };

  std::vector<std::string> caption;
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
  std::vector<Frame> frames;
  bool folded = false;
  bool cut = false;
};

// All text is quoted, so that Graphviz shows it and never interprets it.
std::string toDot(const Picture& picture);

}  // namespace irnav
