#include "analysis/matching/order.h"

namespace irnav {
namespace {

using Members = Classes::Members;
using Items = std::vector<ItemId>;
using Aligned = std::vector<std::array<ItemId, 2>>;

// Alignment is quadratic, so it has a budget; longer stretches are left to structure.
constexpr size_t kCellsAtOnce = 2000000;
constexpr size_t kAlignedCellsPerItem = 2000;
constexpr size_t kOperandsAligned = 32;

Items itemsOf(const View& view, std::span<const NodeId> nodes) {
  Items items;
  for (const NodeId node : nodes) {
    if (view.onlyItem(node) != kNone) items.push_back(view.onlyItem(node));
  }
  return items;
}

// Pairs the graphs whose name occurs once on each side.
std::vector<std::array<GraphId, 2>> graphsOfOneName(const Pairing& pairing) {
  Classes byName;
  for (const size_t side : kSides) {
    const Dump& dump = pairing.view(side).program().dump;
    for (GraphId graph = 0; graph < dump.graphs().size(); ++graph) {
      if (dump.graph(graph).header != kNone)
        byName.add(side, graph, mix(1, dump.name(dump.graph(graph).header).hash()));
    }
  }
  std::vector<std::array<GraphId, 2>> graphs;
  byName.forEach([&](Members from, Members to) {
    if (from.size() == 1 && to.size() == 1) graphs.push_back({from[0], to[0]});
  });
  return graphs;
}

// Hashes of an item. Each takes in more of what surrounds the item than the one before.
struct Fingerprints {
  Hash op = 0;
  Hash frame = 0;
  Hash scope = 0;
  Hash own = 0;
  Hash operands = 0;
  Hash ancestors = 0;
  Hash users = 0;
};

std::vector<Fingerprints> fingerprintsOf(const View& view) {
  const Dump& dump = view.program().dump;
  std::vector<Fingerprints> all(view.size());
  for (ItemId item = 0; item < view.size(); ++item) {
    const Features& own = view.features(item);
    all[item] = {own.op, own.frame, own.scope, mix(own.op, view.constants(item), own.type, own.attributes)};
  }
  for (const auto& [to, from] : {std::pair(&Fingerprints::operands, &Fingerprints::own),
                                 std::pair(&Fingerprints::ancestors, &Fingerprints::operands)}) {
    ItemId owner = kNone;
    for (ItemId item = 0; item < view.size(); ++item) {
      all[item].*to = all[item].*from;
      for (const Edge& edge : view.edges(item)) {
        if (edge.isData() && view.features(edge.source).role != Role::Graph)
          all[item].*to = mix(all[item].*to, all[edge.source].*from);
      }
      // Loop variables all look alike, but the bounds of their loops do not.
      if (isOperation(view.features(item).role)) owner = item;
      if (view.features(item).role == Role::Argument && owner != kNone &&
          dump.node(owner).line == dump.node(item).line)
        all[item].*to = mix(all[item].*to, all[owner].*to);
    }
  }
  for (ItemId item = 0; item < view.size(); ++item) {
    for (const View::User& user : view.users(item)) all[item].users += mix(user.position, all[user.item].own);
  }
  return all;
}

class Aligner {
 public:
  explicit Aligner(Pairing& pairing)
      : pairing_(pairing),
        fingerprints_{fingerprintsOf(pairing.view(kFrom)), fingerprintsOf(pairing.view(kTo))},
        budget_(kCellsAtOnce + kAlignedCellsPerItem * fingerprints_[kFrom].size()) {}

  // Aligns the free items of a graph's body, stretch by stretch between the pairs that kept their order.
  Aligned align(const std::array<GraphId, 2>& graphs) {
    const Items from = itemsOf(pairing_.view(kFrom), pairing_.view(kFrom).program().dump.body(graphs[kFrom]));
    const Items to = itemsOf(pairing_.view(kTo), pairing_.view(kTo).program().dump.body(graphs[kTo]));
    Aligned aligned;
    std::array<size_t, 2> start = {0, 0};
    Aligned fixed = pairsInOrder(from, to);
    fixed.push_back({static_cast<ItemId>(from.size()), static_cast<ItemId>(to.size())});
    for (const auto& [fromEnd, toEnd] : fixed) {
      alignStretch(freeIn(kFrom, from, start[kFrom], fromEnd), freeIn(kTo, to, start[kTo], toEnd), aligned);
      start = {fromEnd, toEnd};
    }
    return aligned;
  }

  bool isUnchanged(ItemId from, ItemId to) const {
    if (fingerprints_[kFrom][from].own != fingerprints_[kTo][to].own) return false;
    const auto before = pairing_.view(kFrom).edges(from);
    const auto after = pairing_.view(kTo).edges(to);
    if (before.size() != after.size()) return false;
    for (size_t at = 0; at < std::min(before.size(), kOperandsAligned); ++at) {
      if (!before[at].isData() || !after[at].isData()) continue;
      const uint32_t group = pairing_.groupOf(kFrom, before[at].source);
      if (group == pairing_.groupOf(kTo, after[at].source)) continue;
      // A free operand may be a duplicate that was merged into the other.
      if (group != kNone ||
          fingerprints_[kFrom][before[at].source].operands != fingerprints_[kTo][after[at].source].operands)
        return false;
    }
    return true;
  }

 private:
  Items freeIn(size_t side, const Items& items, size_t first, size_t last) const {
    Items free;
    for (size_t at = first; at < last; ++at) {
      if (pairing_.isFree(side, items[at])) free.push_back(items[at]);
    }
    return free;
  }

  // Finds the longest series of pairs that have the same order on both sides, and gives their places.
  Aligned pairsInOrder(const Items& from, const Items& to) const {
    Aligned pairs;
    for (ItemId at = 0; at < from.size(); ++at) {
      if (pairing_.isFree(kFrom, from[at])) continue;
      const Pairing::Pair& pair = pairing_.firstPairOf(pairing_.groupOf(kFrom, from[at]));
      const auto place = std::ranges::lower_bound(to, pair.to);
      if (pair.from == from[at] && place != to.end() && *place == pair.to)
        pairs.push_back({at, static_cast<ItemId>(place - to.begin())});
    }
    std::vector<uint32_t> ends;  // of the best rising run of each length
    std::vector<uint32_t> previous(pairs.size(), kNone);
    for (uint32_t at = 0; at < pairs.size(); ++at) {
      const auto place =
          std::ranges::partition_point(ends, [&](uint32_t end) { return pairs[end][kTo] < pairs[at][kTo]; });
      if (place != ends.begin()) previous[at] = *std::prev(place);
      if (place == ends.end()) {
        ends.push_back(at);
      } else {
        *place = at;
      }
    }
    Aligned fixed;
    for (uint32_t at = ends.empty() ? kNone : ends.back(); at != kNone; at = previous[at])
      fixed.push_back(pairs[at]);
    std::ranges::reverse(fixed);
    return fixed;
  }

  uint32_t score(ItemId from, ItemId to) const {
    const Fingerprints& a = fingerprints_[kFrom][from];
    const Fingerprints& b = fingerprints_[kTo][to];
    if (a.op != b.op || disagree(a.frame, b.frame)) return 0;
    const auto weigh = [](bool holds, uint32_t weight) { return holds ? weight : 0; };
    return 2 + weigh(a.own == b.own, 4) + weigh(a.operands == b.operands, 2) +
           weigh(a.ancestors == b.ancestors, 1) + weigh(a.users == b.users, 1) +
           weigh(a.scope == b.scope, 1) +
           weigh(agree(pairing_.operandKey(kFrom, from), pairing_.operandKey(kTo, to)), 4);
  }

  void alignStretch(const Items& from, const Items& to, Aligned& aligned) {
    if (from.empty() || to.empty()) return;
    const size_t width = to.size() + 1;
    const size_t cells = (from.size() + 1) * width;
    if (cells > std::min(kCellsAtOnce, budget_)) return;
    budget_ -= cells;
    // A cell stands for the rest of both lists. `best` is their best score, and `starting` is the best score
    // if their first items are aligned with each other.
    constexpr uint32_t kUnbroken = 2;
    std::vector<uint32_t> best(cells);
    std::vector<uint32_t> starting(cells);
    const auto goesOn = [&](size_t cell) { return starting[cell] == 0 ? 0 : starting[cell] + kUnbroken; };
    for (size_t row = from.size(); row-- > 0;) {
      for (size_t column = to.size(); column-- > 0;) {
        const size_t cell = row * width + column;
        if (const uint32_t own = score(from[row], to[column]))
          starting[cell] = own + std::max(best[cell + width + 1], goesOn(cell + width + 1));
        best[cell] = std::max({starting[cell], best[cell + 1], best[cell + width]});
      }
    }
    // Among equal choices the first is taken, since it is the one that stays when duplicates are merged.
    bool unbroken = false;
    for (size_t row = 0, column = 0; row < from.size() && column < to.size();) {
      const size_t cell = row * width + column;
      unbroken = starting[cell] > 0 && (unbroken ? goesOn(cell) : starting[cell]) >= best[cell];
      if (unbroken) {
        aligned.push_back({from[row++], to[column++]});
      } else if (best[cell + 1] == best[cell]) {
        ++column;
      } else {
        ++row;
      }
    }
  }

  Pairing& pairing_;
  std::array<std::vector<Fingerprints>, 2> fingerprints_;
  size_t budget_;
};

void linkParameters(Pairing& pairing, const std::array<GraphId, 2>& graphs) {
  const Items from =
      itemsOf(pairing.view(kFrom), pairing.view(kFrom).program().dump.parameters(graphs[kFrom]));
  const Items to = itemsOf(pairing.view(kTo), pairing.view(kTo).program().dump.parameters(graphs[kTo]));
  for (size_t at = 0; from.size() == to.size() && at < from.size(); ++at) {
    if (pairing.isFree(kFrom, from[at]) && pairing.isFree(kTo, to[at]))
      pairing.link(from[at], to[at], Rule::PartOfGraph);
  }
}

}  // namespace

bool keepsOrder(const View& view) {
  const Dump& dump = view.program().dump;
  return std::ranges::any_of(dump.graphs(), [&](const Graph& graph) {
    return graph.header != kNone && !dump.op(graph.header).empty();
  });
}

bool isEditedInPlace(const Pairing& pairing) {
  return pairing.freeCount(kFrom) > 0 && pairing.freeCount(kTo) > 0 && keepsOrder(pairing.view(kFrom)) &&
         keepsOrder(pairing.view(kTo));
}

void anchorUnchangedInOrder(Pairing& pairing) {
  if (!isEditedInPlace(pairing)) return;
  Aligner aligner(pairing);
  for (const auto& graphs : graphsOfOneName(pairing)) {
    linkParameters(pairing, graphs);
    for (const auto& [from, to] : aligner.align(graphs)) {
      if (aligner.isUnchanged(from, to)) pairing.link(from, to, Rule::UnchangedInOrder);
    }
  }
}

void anchorBetweenPairs(Pairing& pairing) {
  if (!isEditedInPlace(pairing)) return;
  Aligner aligner(pairing);
  for (const auto& graphs : graphsOfOneName(pairing)) {
    for (const auto& [from, to] : aligner.align(graphs)) {
      const Features& before = pairing.view(kFrom).features(from);
      // An argument has no operands that could show that it is another one.
      const bool mayChange =
          before.role != Role::Argument || before.scope == pairing.view(kTo).features(to).scope;
      if (aligner.isUnchanged(from, to) || (mayChange && pairing.fit(from, to) != Fit::None))
        pairing.link(from, to, Rule::BetweenPairs);
    }
  }
  pairing.spread();
}

}  // namespace irnav
