// How well a later operation fits an earlier one, in points. Nothing here needs a source line or an equal
// name: data flow and shape carry most of the weight.
#pragma once

#include "analysis/matching/regions/surroundings.h"

namespace irnav::regions {

// What two operations must have in common to be compared at all. Matching goes through these in turn.
enum class Likeness : uint8_t {
  Unchanged,  // operator, type and attributes
  Operator,
  Job,   // as `mulf` and `fmul` have
  Flow,  // nothing but where they stand in the data flow
};

class Fit {
 public:
  Fit(const Bonds& bonds, Likeness likeness);

  // Operations with one key are compared. It is 0 for an item that takes no part.
  Hash keyOf(size_t side, ItemId item) const;

  // The points above what is needed for a link, or 0.
  int of(ItemId from, ItemId to) const;

  uint32_t stretchOf(size_t side, ItemId item) const { return surroundings_[side][item].stretch; }

 private:
  bool belongsToBody(ItemId from, ItemId to) const;
  int pointsForFlow(ItemId from, ItemId to) const;
  int pointsForTraits(ItemId from, ItemId to) const;
  int pointsForRewrite(ItemId from, ItemId to) const;

  const Bonds& bonds_;
  Likeness likeness_;
  std::array<std::vector<Surroundings>, 2> surroundings_;
};

}  // namespace irnav::regions
