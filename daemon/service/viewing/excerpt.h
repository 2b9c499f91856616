// The lines that a viewing method was asked about. In a log they can span several stages.
#pragma once

#include <functional>
#include <vector>

#include "service/method.h"

namespace irnav {

struct Excerpt {
  const OpenStage& stage;
  uint32_t first = 1;  // lines of the stage
  uint32_t last = 0;

  bool overlaps(uint32_t from, uint32_t to) const { return from <= last && to >= first; }
};

// `path`, `first` and `last`.
std::vector<Argument> excerptArguments();

void forEachExcerpt(const Request& request, const std::function<void(const Excerpt&)>& visit);

// Where a node's text ends: for a graph, at its closing brace.
uint32_t lastLineOf(const Dump& dump, NodeId id);

// For each node, how many graphs enclose it in the text.
std::vector<uint32_t> nestingDepths(const Dump& dump);

}  // namespace irnav
