// How a stage's nodes and graphs lie in its text. Lines count from the start of the stage.
#pragma once

#include <vector>

#include "model/dump.h"

namespace irnav {

// Where a node's text ends. For a graph, that is its closing brace.
uint32_t lastLineOf(const Dump& dump, NodeId id);

// For each node, how many graphs enclose it in the text.
std::vector<uint32_t> nestingDepths(const Dump& dump);

// The nearest line at or above `line` from which the text reads as it does in the whole file.
uint32_t statementStart(const Dump& dump, uint32_t line);

// The entry graph, or the largest one where the entry is not printed. It may be kNone.
GraphId mainGraphOf(const Dump& dump);

// The innermost graph whose text holds the line, else the entry.
GraphId graphAround(const Dump& dump, uint32_t line);

// The node that names a graph. It is kNone for kNone, and for a graph whose start was cut off.
NodeId headerOf(const Dump& dump, GraphId graph);

}  // namespace irnav
