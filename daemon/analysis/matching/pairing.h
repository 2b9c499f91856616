// Pairs the items of two views, and spreads from each pair to its neighbours. An item is "free" until it has
// a counterpart. Items that belong together form a "group", which is one pair and whatever was copied from it
// or merged into it. Safer ways of spreading always run to their end before a bolder one takes a step.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "analysis/matching/ledger.h"
#include "analysis/matching/view.h"

namespace irnav {

// How well two items with the same operator fit.
enum class Fit : uint8_t { None, Loose, Close };

// Sorts the items of both sides into classes. The items of a class have the same key.
class Classes {
 public:
  using Members = std::span<const ItemId>;
  explicit Classes(size_t expected = 0) { entries_.reserve(expected); }
  void add(size_t side, ItemId item, Hash key) {
    if (key != 0) entries_.push_back({key, static_cast<uint32_t>(side), item});
  }
  void clear() { entries_.clear(); }

  // Visits the classes that have members on both sides. Members are in the order of their items, and classes
  // in the order of their first, so no answer depends on a hash. Call it only once for each filling.
  void forEach(const std::function<void(Members from, Members to)>& visit);

 private:
  struct Entry {
    Hash key;
    uint32_t side;
    ItemId item;
  };
  std::vector<Entry> entries_;
};

class Pairing {
 public:
  struct Pair {
    ItemId from = kNone;
    ItemId to = kNone;
    bool sure = true;
  };
  using Members = Classes::Members;

  // Starts from the links in `ledger`, and adds its own to it.
  Pairing(const View& from, const View& to, Ledger& ledger, const Task& task);

  const View& view(size_t side) const { return *sides_[side].view; }
  const Ledger& ledger() const { return ledger_; }
  const std::vector<Pair>& pairs() const { return pairs_; }
  bool isFree(size_t side, ItemId item) const { return groupOf(side, item) == kNone; }
  uint32_t groupOf(size_t side, ItemId item) const {
    return item == kNone ? kNone : sides_[side].groups[item];
  }
  uint32_t groupOfGraph(size_t side, ItemId item) const;  // of the graph that holds the item
  const Pair& firstPairOf(uint32_t group) const { return pairs_[group]; }
  size_t freeCount(size_t side) const { return sides_[side].freeCount; }

  // Items whose data operands are in the same groups get the same key. It is 0 while any such operand is
  // free.
  Hash operandKey(size_t side, ItemId item) const;

  Fit fit(ItemId from, ItemId to) const;

  // If one of them is in a group, the other joins it. If both are, nothing happens.
  void link(ItemId from, ItemId to, Rule rule, bool sure = true);

  // Links those of the free items that some feature tells from the others.
  void pairUp(Members from, Members to, Fit needed, Rule rule, bool sure);

  void spread();
  void spreadAgain();  // from every pair, since elimination may have settled what was ambiguous
  void allowReplacements() { ways_ = kWays; }

 private:
  // What is known of the groups of an item's operands.
  struct Inputs {
    Hash operandSum = 0;  // over the groups of its data operands
    uint32_t orderingSum = 0;
    uint32_t waiting = 0;  // how many of its data operands are free
  };

  struct Side {
    const View* view = nullptr;
    std::vector<uint32_t> groups;  // a group is named by the index of its first pair
    std::vector<Inputs> inputs;
    size_t freeCount = 0;
  };
  // Where a pair may still lead. Nothing becomes free again, so these only ever turn false.
  struct Leads {
    bool toUsers = true;
    bool toOperands = true;
    bool toOwnGraph = true;
    bool intoGraph = false;
  };

  // The ways of spreading, safest first.
  enum class Way : uint8_t { CloseUsers, CloseOperands, LooseUsers, LooseOperands, Replacements };
  static constexpr size_t kWays = static_cast<size_t>(Way::Replacements) + 1;
  // The sets of features that may tell equally good items apart, most telling first. An item's "work" is its
  // constants and its paired operands.
  enum class Distinction : uint8_t {
    IdAndWork,
    SerialAndWork,
    ForwardIdAndWork,
    Everything,
    StackAndWork,
    EffectAndWork,
    LineAndWork,
    LineAndScope,
    LineAndType,
    TypeAndWork,
    Constants,
    Line,
    Nothing,
  };
  static constexpr size_t kDistinctions = static_cast<size_t>(Distinction::Nothing) + 1;

  void join(size_t side, ItemId item, uint32_t group);
  Hash keyFor(Distinction distinction, size_t side, ItemId item) const;

  // These are defined in spreading.cpp.
  void spreadFrom(size_t index, Way way);
  bool hasFreeUsers(const Pair& pair) const;
  bool hasFreeOperands(const Pair& pair) const;
  void spreadToUsers(const Pair& pair, Fit needed);
  void spreadToOperands(const Pair& pair, Fit needed);
  void spreadIntoGraph(const Pair& pair);
  void spreadToOwnGraph(const Pair& pair);
  void spreadThroughPlumbing(const Edge& from, const Edge& to, Fit needed, bool sure);
  bool linkOperands(ItemId from, ItemId to, Fit needed, bool sure);
  void linkPastInsertions(ItemId from, ItemId to, bool sure);
  void replaceOperands(const Pair& pair);

  std::array<Side, 2> sides_;
  Ledger& ledger_;
  const Task& task_;
  std::vector<Pair> pairs_;
  Classes neighbours_;                   // It is used anew for each pair.
  std::vector<Leads> leads_;             // by pair
  std::array<size_t, kWays> done_ = {};  // for each way of spreading, how many pairs it has seen
  size_t ways_ = kWays - 1;
};

// Whether the graph `to` has the name of `from`, perhaps after a mark that a pass put on it.
bool isDerivedGraph(const Pairing& pairing, ItemId from, ItemId to);

// Whether `to` may be another operator that does the work of `from`.
bool mayReplace(const Pairing& pairing, ItemId from, ItemId to);

}  // namespace irnav
