#include "model/node_table.h"

#include <algorithm>

#include "support/memory.h"

namespace irnav {

void NodeTable::shrink() {
  shrinkIfSmall(rows_);
  shrinkIfSmall(whole_);
}

[[gnu::always_inline]] inline bool NodeTable::fitsRow(const Node& node) {
  return (node.line >> kLineBits | (node.lastLine - node.line) >> kLinesAfterBits |
          uint32_t{node.linesBefore} >> kLinesBeforeBits | node.column >> kColumnBits |
          (node.end - node.begin) >> kBytesBits | (node.name | node.op) >> kAtomBits |
          (node.graph + 1) >> kGraphBits) == 0;
}

NodeId NodeTable::add(const Node& node) {
  rows_.emplace_back();
  set(size() - 1, node);
  return size() - 1;
}

void NodeTable::set(NodeId id, const Node& node) {
  Row& row = rows_[id];
  if (!row.isWhole && fitsRow(node)) {
    row = {.begin = node.begin,
           .firstReference = row.firstReference,
           .line = node.line,
           .linesAfter = node.lastLine - node.line,
           .linesBefore = node.linesBefore,
           .column = node.column,
           .bytes = node.end - node.begin,
           .role = static_cast<uint64_t>(node.role),
           .name = node.name,
           .op = node.op,
           .graphPlusOne = node.graph + 1};
    return;
  }
  if (!row.isWhole) {
    row.isWhole = 1;
    row.begin = static_cast<uint32_t>(whole_.size());
    whole_.emplace_back();
  }
  row.role = static_cast<uint64_t>(node.role);
  whole_[row.begin] = node;
}

NodeId NodeTable::ownerOf(ReferenceId reference, uint32_t count) const {
  const auto after = std::partition_point(rows_.begin(), rows_.begin() + count,
                                          [&](const Row& row) { return row.firstReference <= reference; });
  return static_cast<NodeId>(after - rows_.begin()) - 1;
}

}  // namespace irnav
