// Nodes are most of irnav's memory. A usual one is packed into 24 bytes; one with a field that does not fit
// is kept whole, beside the others.
#pragma once

#include <cstdint>
#include <vector>

#include "model/node.h"

namespace irnav {

class NodeTable {
 public:
  uint32_t size() const { return static_cast<uint32_t>(rows_.size()); }
  void reserve(size_t count) { rows_.reserve(count); }
  void shrink();
  size_t memoryBytes() const { return rows_.size() * sizeof(Row) + whole_.size() * sizeof(Node); }

  // Inline, so that a caller pays only for the fields that it reads.
  [[gnu::always_inline]] Node operator[](NodeId id) const {
    const Row& row = rows_[id];
    if (row.isWhole) return whole_[row.begin];
    const uint32_t line = row.line;
    return {.begin = row.begin,
            .end = row.begin + static_cast<uint32_t>(row.bytes),
            .line = line,
            .column = static_cast<uint32_t>(row.column),
            .lastLine = line + static_cast<uint32_t>(row.linesAfter),
            .name = static_cast<AtomId>(row.name),
            .op = static_cast<AtomId>(row.op),
            .graph = static_cast<GraphId>(row.graphPlusOne) - 1,
            .linesBefore = static_cast<uint16_t>(row.linesBefore),
            .role = static_cast<Role>(row.role)};
  }
  Role role(NodeId id) const { return static_cast<Role>(rows_[id].role); }

  [[gnu::always_inline]] NodeId add(const Node& node) {
    rows_.emplace_back();
    set(size() - 1, node);
    return size() - 1;
  }

  [[gnu::always_inline]] void set(NodeId id, const Node& node) {
    Row& row = rows_[id];
    if (row.isWhole || !fitsRow(node)) return setWhole(row, node);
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
  }

  ReferenceId firstReference(NodeId id) const { return rows_[id].firstReference; }
  ReferenceId& firstReference(NodeId id) { return rows_[id].firstReference; }
  // Among the first `count` nodes, the one whose references include this.
  NodeId ownerOf(ReferenceId reference, uint32_t count) const;

 private:
  static constexpr unsigned kLineBits = 22;
  static constexpr unsigned kLinesAfterBits = 9;
  static constexpr unsigned kLinesBeforeBits = 5;
  static constexpr unsigned kColumnBits = 9;
  static constexpr unsigned kBytesBits = 18;
  static constexpr unsigned kAtomBits = 21;
  static constexpr unsigned kGraphBits = 17;

  struct Row {
    uint32_t begin = 0;  // with isWhole, an index into whole_
    ReferenceId firstReference = 0;
    uint64_t isWhole : 1 = 0;
    uint64_t line : kLineBits = 0;
    uint64_t linesAfter : kLinesAfterBits = 0;
    uint64_t linesBefore : kLinesBeforeBits = 0;
    uint64_t column : kColumnBits = 0;
    uint64_t bytes : kBytesBits = 0;
    uint64_t role : 5 = 0;
    uint64_t name : kAtomBits = 0;
    uint64_t op : kAtomBits = 0;
    uint64_t graphPlusOne : kGraphBits = 0;
  };
  static_assert(sizeof(Row) == 24);

  static bool fitsRow(const Node& node) {
    return (node.line >> kLineBits | (node.lastLine - node.line) >> kLinesAfterBits |
            uint32_t{node.linesBefore} >> kLinesBeforeBits | node.column >> kColumnBits |
            (node.end - node.begin) >> kBytesBits | (node.name | node.op) >> kAtomBits |
            (node.graph + 1) >> kGraphBits) == 0;
  }

  void setWhole(Row& row, Node node);

  std::vector<Row> rows_;
  std::vector<Node> whole_;
};

}  // namespace irnav
