// The nodes that came from one place in the compiled program.
#pragma once

#include <string>
#include <vector>

#include "analysis/provenance/provenance.h"

namespace irnav {

struct SourcePlace {
  std::string path;     // its last parts are enough, and it may be a copy of the file in another folder
  uint32_t line = 0;    // 0 for the whole file
  uint32_t column = 0;  // 0 for the whole line
};

class SourceSearch {
 public:
  SourceSearch(const Traits& traits, const SourcePlace& place);
  // For the lines of the user's code that hold this text. It is taken literally, since code has `*` in it.
  SourceSearch(const Traits& traits, std::string_view text);

  // The frame by which the node belongs to the place, or null.
  const Frame* frameOf(NodeId node) const;

 private:
  void indexStacks();
  void keepFile(const std::string& path);
  void keepLine(uint32_t line);
  void keepColumn(uint32_t line, uint32_t column);

  const Traits& traits_;
  std::vector<uint32_t> frames_;       // those that match
  std::vector<uint32_t> stackFrames_;  // for each stack, its innermost that matches, or kNone
};

// By NodeId, whether a node is in the Cell of this path or below it. If no path starts so, it may be any part
// of one: `attn` finds layers.0.attn.proj. The empty path is the top Cell alone.
std::vector<bool> nodesInCell(const Provenance& provenance, std::string_view path);

}  // namespace irnav
