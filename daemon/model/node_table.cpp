#include "model/node_table.h"

#include <algorithm>

#include "support/memory.h"

namespace irnav {

void NodeTable::shrink() {
  shrinkIfSmall(rows_);
  shrinkIfSmall(whole_);
}

void NodeTable::setWhole(Row& row, Node node) {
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
