// What the parts of the scanner share: the dump so far, and the regions that are open at this point of the
// text.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "model/dump_builder.h"
#include "readers/mlir/conventions.h"
#include "readers/mlir/flows.h"
#include "readers/mlir/names.h"
#include "readers/mlir/statement.h"

namespace irnav::mlir {

// The operation being read at one depth.
struct Operation {
  NodeId node = kNone;  // kNone for a statement that was not understood
  Role role = Role::Compute;
  uint32_t resultNames = 0;
  size_t symbolIndex = 0;  // the lexeme that names it, or 0
  uint32_t regions = 0;
  bool generic = false;
  bool hasSignature = false;
  std::vector<ReferenceId> operands;
  std::vector<ReferenceId> successors;
  std::vector<NodeId> arguments;      // declared in its own syntax, or by its last region's first block
  std::vector<ReferenceId> handedOn;  // the operands that ended its last region
  bool isWhile = false;               // its first region decides, and hands values to the second or out
  bool carriesValues = false;         // its regions hand values back to those arguments
};

struct Region {
  GraphId graph = kNone;
  bool isBody = false;        // directly in its graph
  bool holdsSymbols = false;  // a module's, not a function's
  bool started = false;       // past the point where a label would be the entry block's
  std::string dialect;        // of operations that are printed without one
  Operation last;
};

struct ScanState {
  ScanState(bool isPassDump, uint64_t bytes) : isPassDump(isPassDump), names(builder), flows(builder) {
    // A short line defines one value from two. Much larger files are mostly the data of constants.
    constexpr size_t kShortLine = 32;
    constexpr size_t kMostReserved = 2000000;
    const size_t lines = std::min<uint64_t>(bytes / kShortLine, kMostReserved);
    builder.reserve(lines, 2 * lines);
    region->holdsSymbols = true;
    region->dialect = "func";
  }

  Node nodeAt(const Statement& statement, const Lexeme& where, AtomId name, Role role) const {
    constexpr uint32_t kMostLinesBefore = UINT16_MAX;
    return {.begin = static_cast<uint32_t>(statement.begin),
            .end = static_cast<uint32_t>(statement.end),
            .line = where.line,
            .column = where.column,
            .lastLine = where.line,
            .name = name,
            .graph = region->graph,
            .linesBefore = static_cast<uint16_t>(std::min(where.line - statement[0].line, kMostLinesBefore)),
            .role = role};
  }

  Node namedAt(const Statement& statement, size_t index, Role role) {
    return nodeAt(statement, statement[index], builder.intern(statement.text(index)), role);
  }

  NodeId addNamed(const Statement& statement, size_t index, Role role, GraphId graph) {
    Node node = namedAt(statement, index, role);
    node.graph = graph;
    return builder.addNode(node);
  }

  ReferenceId addReference(NodeId owner, const Lexeme& where, Use use, size_t slot = 0) {
    return builder.addReference(owner, {where.line, where.column, where.length}, use, slot);
  }

  void useAlias(NodeId owner, const Statement& statement, size_t index) {
    names.useAlias(addReference(owner, statement[index], Use::Mention),
                   builder.intern(statement.text(index)));
  }

  OperatorKind kindOf(AtomId op) {
    auto& [known, kind] = recentKinds[op / 2 % recentKinds.size()];
    if (std::exchange(known, op) != op) kind = mlir::kindOf(builder.text(op));
    return kind;
  }

  bool isPassDump;
  DumpBuilder builder;
  Names names;
  Flows flows;
  std::array<std::pair<AtomId, OperatorKind>, 256> recentKinds{};  // a cache for kindOf()
  std::deque<Region> regions{1};      // by depth; those past `depth` are kept for their memory
  Region* region = &regions.front();  // the innermost open one
  size_t depth = 0;
  GraphId excerpt = kNone;  // holds operations that stand outside any function
  size_t topGraphs = 0;
  GraphId firstTopGraph = kNone;
  bool insideModule = false;
};

}  // namespace irnav::mlir
