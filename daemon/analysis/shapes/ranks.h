// Whether the ranks of a job will meet. The members of a group must call the same collectives in the same
// order, with tensors of one shape and type, and each send needs a receive that fits it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/shapes/inference.h"

namespace irnav {

// All that one rank says to others, in the order that it runs. It outlives the stages that it was read from,
// and is small enough to keep for thousands of ranks.
struct Traffic {
  struct Group {
    std::string name;
    std::vector<int64_t> members;  // empty where they are not known, or are every rank
    bool everyRank = false;
  };
  // What the other side must match.
  struct Message {
    std::string op;
    std::string reduction;
    std::optional<int64_t> root;
    Element element;
    Shape shape = {kUnknownRank};
    uint32_t group = 0;
    Collective::Direction direction = Collective::Direction::Group;
    std::optional<int64_t> peer;
    int64_t tag = 0;
  };
  struct Step {
    uint32_t stage = 0;  // as given to addStage
    NodeId node = kNone;
    uint32_t message = 0;
    Hash site = 0;  // of the nearest source frames, which tell equal messages apart
  };

  int64_t rank = 0;
  std::vector<Group> groups;
  std::vector<Message> messages;
  std::vector<Step> steps;

  // A rank's compilations follow each other.
  void addStage(uint32_t stage, const Program& program, const Semantics& semantics,
                const Inference& inference);
  const Message& messageAt(size_t step) const { return messages[steps[step].message]; }
};

struct RankFault {
  enum class Kind : uint8_t {
    Unmatched,  // the other side has nothing for it
    Operator,   // or its reduction, or its root
    Order,      // both have the same collectives
    Shape,
    Element,
  };
  struct Side {
    size_t rank = 0;             // an index into the ranks
    std::optional<size_t> step;  // what it does at that point, if anything
    std::vector<int64_t> alike;  // it, and the ranks of the group that do as it does
  };
  Kind kind = Kind::Unmatched;
  Side own;  // it has a step: the node to look at
  Side other;
  size_t position = 0;    // of the step among those of its group, from 0
  size_t moreGroups = 0;  // that have the same fault on other ranks
};

// The earliest first. A rank gets no further than its first fault, so its later ones are left out.
std::vector<RankFault> faultsBetween(std::span<const Traffic> ranks, const Task& task);

}  // namespace irnav
