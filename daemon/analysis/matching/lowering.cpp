#include "analysis/matching/lowering.h"

#include <utility>

#include "analysis/matching/order.h"
#include "support/text.h"

namespace irnav {
namespace {

using Members = Classes::Members;
using Items = std::vector<ItemId>;

constexpr size_t kDeepestNest = 16;
constexpr size_t kMostItemsRead = 256;  // for one outline
constexpr size_t kMostUsersRead = 16;
// Alignment is quadratic, so it has a budget.
constexpr size_t kSpareCells = 1000000;
constexpr size_t kCellsPerItem = 100;

// Tells which operation holds which in its regions. In a printed view, an item has the number of its node.
class Nesting {
 public:
  explicit Nesting(const Dump& dump)
      : parents_(dump.nodeCount(), kNone), ends_(dump.nodeCount(), dump.nodeCount()) {
    Items open;
    for (NodeId node = 0; node < dump.nodeCount(); ++node) {
      for (; !open.empty() && dump.node(open.back()).end <= dump.node(node).begin; open.pop_back())
        ends_[open.back()] = node;
      if (!open.empty()) parents_[node] = open.back();
      if (dump.node(node).isOperation()) {
        open.push_back(node);
      } else {
        ends_[node] = node + 1;
      }
    }
    holdsOperations_.resize(dump.nodeCount());
    for (NodeId node = 0; node < dump.nodeCount(); ++node) {
      if (parents_[node] != kNone && dump.node(node).isOperation()) holdsOperations_[parents_[node]] = true;
    }
  }

  ItemId parent(ItemId item) const { return parents_[item]; }
  ItemId end(ItemId item) const { return ends_[item]; }
  bool hasBody(ItemId item) const { return holdsOperations_[item]; }
  bool holds(ItemId outer, ItemId item) const { return outer < item && item < ends_[outer]; }

 private:
  Items parents_;
  Items ends_;
  std::vector<bool> holdsOperations_;
};

// Says where an item stands in its body. A lowering puts all that it makes in one place, without a gap.
struct Standing {
  uint32_t after = kNone;  // the group of the last operation above it that stays
  uint32_t run = 0;        // equal for neighbours with one location
};

std::vector<Standing> standingsOf(const Pairing& pairing, size_t side) {
  const View& view = pairing.view(side);
  std::vector<Standing> standings(view.size());
  Standing standing;
  Hash location = 0;
  for (ItemId item = 0; item < view.size(); ++item) {
    const Features& own = view.features(item);
    if (own.role == Role::Compute && !pairing.isFree(side, item)) {
      standing = {pairing.groupOf(side, item), standing.run + 1};
    } else if (own.role == Role::Compute && own.stack != 0 &&
               std::exchange(location, own.stack) != own.stack) {
      ++standing.run;
    }
    standings[item] = standing;
  }
  return standings;
}

// An outline is what an operation and its lowered form have in common: what they read, and who uses them.
struct Outline {
  ItemId item = kNone;
  std::vector<uint32_t> touched;  // the groups that it holds or reads, also through helpers; sorted
  std::vector<Hash> uses;         // by users that stay; sorted
  bool isUsed = false;
  bool isUsedElsewhere = false;  // at another location
  bool isOutermost = false;      // among the free ones of its location
};

// The rivals of an earlier operation are the other free operations with its location. A later operation at
// that location could have been made from any of them.
enum class Rivals : uint8_t { None, OnlyItsBody, Others };

struct Likeness {
  uint32_t score = 0;  // 0 when nothing but the location connects them
  bool sure = false;
};

template <typename T>
void sortAndDropRepeats(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <typename T>
size_t countShared(const std::vector<T>& sorted, const std::vector<T>& others) {
  return std::ranges::count_if(others, [&](T value) { return std::ranges::binary_search(sorted, value); });
}

// Two operators are named alike if one contains the stem of the other, whatever their dialects. Examples are
// `muli` and `mul`, or `addf` and `fadd`.
bool areNamedAlike(std::string_view one, std::string_view other) {
  constexpr size_t kShortestStem = 3;
  one.remove_prefix(one.rfind('.') + 1);
  other.remove_prefix(other.rfind('.') + 1);
  if (one.size() > other.size()) std::swap(one, other);
  if (one.size() < kShortestStem) return one == other;
  return contains(other, one) ||
         (one.size() > kShortestStem && contains(other, one.substr(0, one.size() - 1)));
}

class Lowerings {
 public:
  explicit Lowerings(Pairing& pairing)
      : pairing_(pairing),
        nesting_{Nesting(dump(kFrom)), Nesting(dump(kTo))},
        standings_{standingsOf(pairing, kFrom), standingsOf(pairing, kTo)},
        origins_(pairing.view(kTo).size(), kNone),
        budget_(kSpareCells + kCellsPerItem * pairing.view(kTo).size()) {}

  void attach(Members from, Members to) {
    const size_t known = pairing_.pairs().size();
    for (size_t depth = 0; depth < kDeepestNest; ++depth) {
      if (!linkSuccessors(from, to, depth)) break;
    }
    Items lowered;
    for (size_t at = known; at < pairing_.pairs().size(); ++at) {
      const Pairing::Pair& pair = pairing_.pairs()[at];
      if (!isSameOperator(pair.from, pair.to)) lowered.push_back(origins_[pair.to] = pair.from);
    }
    for (size_t at = to.size(); at-- > 0;) {
      for (const View::User& user : pairing_.view(kTo).users(to[at])) {
        if (standings_[kTo][user.item].run == standings_[kTo][to[at]].run)
          attachPart(origins_[user.item], to[at]);
      }
    }
    for (const ItemId part : to) attachToParent(part);
    // All the rest comes from the outermost one, unless an inner one was taken apart as well.
    const auto isInFirst = [&](ItemId item) {
      return item == lowered[0] || nesting_[kFrom].holds(lowered[0], item);
    };
    if (lowered.empty() || !std::ranges::all_of(from, isInFirst)) return;
    const bool sure = std::ranges::none_of(
        from, [&](ItemId item) { return item != lowered[0] && nesting_[kFrom].hasBody(item); });
    for (const ItemId part : to) attachPart(lowered[0], part, sure);
  }

  // What a lowering copies out of an operation's definition has no location.
  void attachUnlocated() {
    for (ItemId item = 0; item < origins_.size(); ++item) {
      if (features(kTo, item).computes() && features(kTo, item).stack == 0) attachToParent(item);
    }
  }

 private:
  const Dump& dump(size_t side) const { return pairing_.view(side).program().dump; }
  const Features& features(size_t side, ItemId item) const { return pairing_.view(side).features(item); }
  bool isSameOperator(ItemId from, ItemId to) const { return dump(kFrom).op(from) == dump(kTo).op(to); }

  void attachPart(ItemId origin, ItemId part, bool sure = true) {
    if (origin == kNone || !pairing_.isFree(kTo, part)) return;
    origins_[part] = origin;
    pairing_.link(origin, part, Rule::PartOfRewrite,
                  sure && pairing_.firstPairOf(pairing_.groupOf(kFrom, origin)).sure);
  }

  void attachToParent(ItemId part) {
    if (const ItemId parent = nesting_[kTo].parent(part); parent != kNone) attachPart(origins_[parent], part);
  }

  void readInputs(size_t side, Outline& outline) const {
    Items open;
    for (ItemId item = outline.item; item < nesting_[side].end(outline.item) && open.size() < kMostItemsRead;
         ++item)
      open.push_back(item);
    for (size_t at = 0; at < open.size(); ++at) {
      const ItemId item = open[at];
      const bool isInside = item == outline.item || nesting_[side].holds(outline.item, item);
      if (!pairing_.isFree(side, item)) outline.touched.push_back(pairing_.groupOf(side, item));
      if (!pairing_.isFree(side, item) && !isInside) continue;
      for (const Edge& edge : pairing_.view(side).edges(item)) {
        if (edge.isData() && open.size() < 2 * kMostItemsRead &&
            !nesting_[side].holds(outline.item, edge.source))
          open.push_back(edge.source);
      }
    }
    sortAndDropRepeats(outline.touched);
  }

  // Further results and the casts that glue two dialects together are looked through.
  void readUses(size_t side, Outline& outline) const {
    Items values = {outline.item};
    for (size_t at = 0; at < std::min(values.size(), kMostUsersRead); ++at) {
      const auto users = pairing_.view(side).users(values[at]);
      for (const View::User& user : users.first(std::min(users.size(), kMostUsersRead))) {
        const Features& own = features(side, user.item);
        const bool isFree = pairing_.isFree(side, user.item);
        if (own.role == Role::Result || (own.role == Role::Conversion && isFree)) values.push_back(user.item);
        if (own.role == Role::Result) continue;
        outline.isUsed = true;
        outline.isUsedElsewhere |= own.stack != features(side, outline.item).stack;
        if (isFree) continue;
        // The operands of a user that was lowered too are its own helpers.
        const uint32_t group = pairing_.groupOf(side, user.item);
        if (isSameOperator(pairing_.firstPairOf(group).from, pairing_.firstPairOf(group).to))
          outline.uses.push_back(mix(group, user.position));
      }
    }
    sortAndDropRepeats(outline.uses);
  }

  std::vector<Outline> outlinesOf(size_t side, Members items, bool innerToo) const {
    std::vector<Outline> outlines;
    ItemId outermostEnd = 0;
    for (const ItemId item : items) {
      if (!pairing_.isFree(side, item)) continue;
      Outline outline{.item = item, .isOutermost = item >= outermostEnd};
      if (outline.isOutermost) outermostEnd = nesting_[side].end(item);
      if (!outline.isOutermost && (!innerToo || nesting_[side].hasBody(item))) continue;
      readInputs(side, outline);
      readUses(side, outline);
      outlines.push_back(std::move(outline));
    }
    return outlines;
  }

  // What was inside a lowered operation stays inside its successor, and does not become that one's loops.
  bool fitsInside(ItemId from, const Outline& to) const {
    if (nesting_[kFrom].hasBody(from) ? !to.isOutermost : nesting_[kTo].hasBody(to.item)) return false;
    const uint32_t group = pairing_.groupOf(kFrom, nesting_[kFrom].parent(from));
    if (group == kNone) return true;
    const ItemId successor = pairing_.firstPairOf(group).to;
    return !nesting_[kTo].hasBody(successor) || nesting_[kTo].holds(successor, to.item);
  }

  Likeness likenessOf(const Outline& from, const Outline& to, Rivals rivals, size_t depth) const {
    const Features& before = features(kFrom, from.item);
    const Features& after = features(kTo, to.item);
    const size_t shared = countShared(from.touched, to.touched);
    const size_t all = from.touched.size() + to.touched.size() - shared;
    const bool takesItsPlace = countShared(from.uses, to.uses) > 0;
    const bool isNamesake = isSameOperator(from.item, to.item) && before.type == after.type;
    const bool namedAlike = areNamedAlike(dump(kFrom).op(from.item).text(), dump(kTo).op(to.item).text());
    const bool bothHaveBodies = nesting_[kFrom].hasBody(from.item) && nesting_[kTo].hasBody(to.item);
    // An operation without users is there for its effect, which no helper has.
    const bool sameUse = from.isUsed == to.isUsed;
    // Everything inside a lowered body is new, so where it stands tells nothing there.
    const bool samePlace = depth == 0 && standings_[kFrom][from.item].after == standings_[kTo][to.item].after;
    const bool isHinted = sameUse && (shared > 0 || bothHaveBodies || namedAlike || samePlace);
    if (rivals == Rivals::Others && !takesItsPlace && !isNamesake && !isHinted) return {};
    const auto weigh = [](bool holds, uint32_t weight) { return holds ? weight : 0; };
    const uint32_t score = 1 + weigh(takesItsPlace, 32) + weigh(isNamesake, 12) + weigh(sameUse, 8) +
                           weigh(from.isUsedElsewhere && to.isUsedElsewhere, 8) +
                           weigh(before.role == after.role, 12) + weigh(bothHaveBodies, 4) +
                           weigh(samePlace, 4) + weigh(namedAlike, 16) +
                           weigh(agree(before.type, after.type), 2) +
                           static_cast<uint32_t>(16 * shared / std::max<size_t>(all, 1));
    const bool isOnlyOrigin = rivals == Rivals::None || (rivals == Rivals::OnlyItsBody && bothHaveBodies);
    return {score,
            isOnlyOrigin || takesItsPlace || isNamesake || (sameUse && shared > 0 && 2 * shared >= all)};
  }

  // Aligns the outermost free operations with their successors, and returns whether it found any.
  bool linkSuccessors(Members earlier, Members later, size_t depth) {
    const std::vector<Outline> from = outlinesOf(kFrom, earlier, false);
    if (from.empty()) return false;
    const std::vector<Outline> to = outlinesOf(kTo, later, depth > 0);
    const size_t width = to.size() + 1;
    const size_t cells = (from.size() + 1) * width;
    if (cells > budget_) return false;
    budget_ -= cells;
    Rivals rivals = depth == 0 && from.size() == 1 ? Rivals::OnlyItsBody : Rivals::Others;
    if (earlier.size() == 1) rivals = Rivals::None;
    const auto likeness = [&](size_t row, size_t column) {
      if (depth > 0 && !fitsInside(from[row].item, to[column])) return Likeness();
      return likenessOf(from[row], to[column], rivals, depth);
    };
    std::vector<uint32_t> best(cells);  // for that many of both lists
    for (size_t row = 1; row <= from.size(); ++row) {
      for (size_t column = 1; column <= to.size(); ++column) {
        const size_t cell = row * width + column;
        best[cell] = std::max({best[cell - 1], best[cell - width],
                               best[cell - width - 1] + likeness(row - 1, column - 1).score});
      }
    }
    // Among equal choices the last is taken, since helpers come before what they help.
    const Rule rule = earlier.size() == 1 && later.size() == 1 ? Rule::SameSlot : Rule::SameLocation;
    bool found = false;
    for (size_t row = from.size(), column = to.size(); row > 0 && column > 0;) {
      const size_t cell = row * width + column;
      const Likeness own = likeness(row - 1, column - 1);
      if (own.score > 0 && best[cell] == best[cell - width - 1] + own.score) {
        pairing_.link(from[--row].item, to[--column].item, rule, own.sure);
        found = true;
      } else if (best[cell] == best[cell - 1]) {
        --column;
      } else {
        --row;
      }
    }
    return found;
  }

  Pairing& pairing_;
  std::array<Nesting, 2> nesting_;
  std::array<std::vector<Standing>, 2> standings_;
  Items origins_;  // for each later item that a lowering made, what it was made from
  size_t budget_;
};

}  // namespace

void attachByLocation(Pairing& pairing) {
  if (!isEditedInPlace(pairing) || pairing.view(kFrom).program().traits.stacks.empty()) return;
  Classes byLocation;
  for (const size_t side : kSides) {
    for (ItemId item = 0; item < pairing.view(side).size(); ++item) {
      const Features& own = pairing.view(side).features(item);
      if (pairing.isFree(side, item) && own.computes()) byLocation.add(side, item, own.stack);
    }
  }
  Lowerings lowerings(pairing);
  byLocation.forEach([&](Members from, Members to) { lowerings.attach(from, to); });
  lowerings.attachUnlocated();
}

}  // namespace irnav
