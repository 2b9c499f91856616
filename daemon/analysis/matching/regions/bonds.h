// The links that have been found between two sides. Items that are linked, directly or through copies and
// merges, form a group, which is what later steps anchor on.
#pragma once

#include "analysis/matching/matching.h"
#include "analysis/matching/regions/side.h"

namespace irnav::regions {

struct Bond {
  ItemId from = kNone;
  ItemId to = kNone;
  Rule rule = Rule::SameStructure;
  bool sure = true;
  // Pair stands for Copy and Merge too, which are told apart only when all bonds are known.
  Link::Kind kind = Link::Kind::Pair;
  bool isFurtherCopy = false;
};

class Bonds {
 public:
  Bonds(const Side& earlier, const Side& later, const Task& task);

  const Side& side(size_t side) const { return *sides_[side]; }
  const Item& from(ItemId item) const { return side(kEarlier)[item]; }
  const Item& to(ItemId item) const { return side(kLater)[item]; }
  const Task& task() const { return task_; }

  uint32_t groupOf(size_t side, ItemId item) const { return item == kNone ? kNone : groups_[side][item]; }
  bool isFree(size_t side, ItemId item) const { return groups_[side][item] == kNone; }
  ItemId partnerOf(size_t side, ItemId item) const { return partners_[side][item]; }  // its first, or kNone
  bool hasFree(size_t side) const { return linked_[side] < sides_[side]->size(); }
  const std::vector<Bond>& all() const { return bonds_; }

  // An item leaves its graph only for one that is new, or when its own is gone.
  bool mayMove(ItemId from, ItemId to) const;
  bool hasStrays() const { return hasStrays_; }  // Some graph has no partner.
  // Both have source lines, and none in common.
  bool placesConflict(ItemId from, ItemId to) const;

  void link(ItemId from, ItemId to, Rule rule, bool sure = true);
  // A helper or a stand-in joins no group.
  void attach(ItemId from, ItemId to, Link::Kind kind, Rule rule);

  void appendLinks(std::vector<Link>& links) const;

 private:
  std::array<const Side*, 2> sides_;
  const Task& task_;
  std::array<std::vector<uint32_t>, 2> groups_;
  std::array<std::vector<ItemId>, 2> partners_;
  std::array<uint32_t, 2> linked_ = {};
  std::vector<Bond> bonds_;
  bool hasStrays_ = false;
};

}  // namespace irnav::regions
