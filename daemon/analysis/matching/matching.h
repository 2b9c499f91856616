// Works out which nodes of one stage became which nodes of another. No single signal is enough: ids are
// missing where the graph changes most, so structure has to do that part. docs/following.md has the method.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/matching/rules.h"
#include "model/nesting.h"
#include "model/traits.h"
#include "support/task.h"

namespace irnav {

enum class Direction : uint8_t { Forward, Backward };

// A link says that the node `from` of the earlier stage lives on in the node `to` of the later one.
struct Link {
  enum class Kind : uint8_t {
    Pair,     // This is the first link of both its nodes, so pairs are one to one.
    Copy,     // `from` already had a link.
    Merge,    // `to` already had a link.
    StandIn,  // `from` dissolved, as a call does when it is inlined, and `to` has its value.
    Helper,   // `to` was made when `from` was lowered, but only prepares or passes on values.
  };
  NodeId from = kNone;
  NodeId to = kNone;
  Kind kind = Kind::Pair;
  Rule rule = Rule::IdenticalText;
  bool sure = true;
  Evidence evidence = evidenceOf(rule);

  NodeId end(Direction direction) const { return direction == Direction::Forward ? to : from; }
};

class Matching {
 public:
  // Makes each node its own counterpart, for stages whose text or whose positions are the same.
  explicit Matching(Evidence evidence)
      : identity_(true), rule_(evidence == Evidence::Identical ? Rule::IdenticalText : Rule::SamePositions) {}
  // A reprint has the links of its original.
  Matching(const std::vector<Link>& links, const Dump& from, const Dump& to);

  bool isIdentity() const { return identity_; }

  // Says that only these nodes of each stage were compared, so that the others are neither new nor gone.
  void confine(NodeRange from, NodeRange to) { compared_ = {from, to}; }
  // The nodes that were compared, of the earlier stage (Forward) or of the later, which is `dump`.
  NodeRange compared(const Dump& dump, Direction direction) const;

  // The links of an earlier node (Forward) or of a later one, best first. A stand-in leads forward only.
  std::vector<Link> links(NodeId node, Direction direction) const;
  bool hasLinks(NodeId node, Direction direction) const;
  NodeId partner(NodeId node, Direction direction) const;  // Only a pair counts. kNone if there is none.
  bool areLinked(NodeId from, NodeId to) const;            // A stand-in does not count.

  size_t memoryBytes() const;

 private:
  struct Index {
    std::vector<Link> links;       // They are sorted by node, kind and the other node.
    std::vector<uint32_t> starts;  // of each node's links
  };
  static Index indexOf(const std::vector<Link>& links, Direction direction, size_t nodes);
  std::span<const Link> stored(NodeId node, Direction direction) const;

  bool identity_ = false;
  Rule rule_ = Rule::IdenticalText;
  Index byFrom_;
  Index byTo_;
  std::optional<std::array<NodeRange, 2>> compared_;
  Reprints fromReprints_;
  Reprints toReprints_;
};

// How two stages are related. It decides which signals can be trusted, and what a missing node means.
enum class Kinship : uint8_t {
  SameRun,
  // Ids and serials mean nothing between two runs.
  OtherRun,
  // The later stage took over only a part of the earlier, as a kernel graph does. A node that it lacks may be
  // in another segment.
  Segment,
  // One stage shows only some of the other's graphs, under the same names, as the dump of one function does.
  Excerpt,
};

// What two stages of one tree both show. Each array has the earlier stage's part first.
struct CommonPart {
  bool isKnown = false;                           // Otherwise it is guessed from names.
  bool isPartial = false;                         // Otherwise both show the same subtree.
  std::array<GraphId, 2> roots = {kNone, kNone};  // kNone in a stage that lacks it
  // Further graphs that its operations may have come from by inlining, or gone to by outlining.
  std::array<std::vector<GraphId>, 2> donors = {};

  Hash key() const;
};

// The work is near-linear in the size of both stages.
Matching matchStages(const Program& from, const Program& to, Kinship kinship, const Task& task);

}  // namespace irnav
