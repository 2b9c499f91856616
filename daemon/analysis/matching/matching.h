// Which nodes of one stage became which nodes of another. No single signal tells: ids are missing where the
// graph changes most, so structure has to do that part. docs/following.md describes the method.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/traits.h"
#include "support/task.h"

namespace irnav {

// Why two nodes are believed to be one, strongest first.
enum class Evidence : uint8_t {
  Identical,
  Position,
  Id,
  Name,
  Serial,
  GradientId,
  Operands,
  Source,
  User,
  Graph,
  Neighbour,
  Structure,
  Contents,
  Duplicate,
  Leftover,
  Inlined,
  Slot,
  Location,
  Part,
  Order,
};

// A phrase for people, such as "same id and operator".
std::string_view describe(Evidence evidence);

enum class Direction : uint8_t { Forward, Backward };

struct Link {
  enum class Kind : uint8_t {
    Pair,     // the first link of both its nodes, so pairs are one to one
    Copy,     // `from` has an earlier link
    Merge,    // `to` has an earlier link
    StandIn,  // `from` dissolved, as a call does when it is inlined, and `to` has its value
  };
  NodeId from = kNone;
  NodeId to = kNone;
  Kind kind = Kind::Pair;
  Evidence evidence = Evidence::Identical;
  bool sure = true;

  NodeId end(Direction direction) const { return direction == Direction::Forward ? to : from; }
};

class Matching {
 public:
  // Each node is its own counterpart.
  explicit Matching(Evidence evidence) : identity_(true), evidence_(evidence) {}
  explicit Matching(std::vector<Link> links);

  bool isIdentity() const { return identity_; }

  // The links of an earlier node (Forward) or of a later one, best first. A stand-in leads forward only.
  std::vector<Link> links(NodeId node, Direction direction) const;
  bool hasLinks(NodeId node, Direction direction) const;
  NodeId partner(NodeId node, Direction direction) const;  // by Link::Kind::Pair, or kNone
  bool areLinked(NodeId from, NodeId to) const;            // not as a stand-in

  size_t memoryBytes() const;

 private:
  std::span<const Link> stored(NodeId node, Direction direction) const;

  bool identity_ = false;
  Evidence evidence_ = Evidence::Identical;
  std::vector<Link> byFrom_;  // both sorted by node, kind and the other node
  std::vector<Link> byTo_;
};

enum class Kinship : uint8_t {
  SameRun,
  OtherRun,  // ids and serials mean nothing
  Segment,  // the same run, but one stage took over only a part of the other: a missing node may be elsewhere
  Excerpt,  // the same run, but one stage shows only some of the other's graphs, under the same names
};

// Near-linear in the size of both stages.
Matching matchStages(const Program& from, const Program& to, Kinship kinship, const Task& task);

}  // namespace irnav
