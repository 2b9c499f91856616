// Spreading: once two items are paired, their users, operands and graphs probably belong together too.
#include "analysis/matching/pairing.h"

namespace irnav {
namespace {

// A node that many others were merged into is in as many pairs; its users are looked at for the first only.
constexpr size_t kUsersSeenAgain = 64;
constexpr size_t kLongestDetour = 4;

ItemId firstDataSource(const View& view, ItemId item) {
  for (const Edge& edge : view.edges(item).first(std::min<size_t>(view.edges(item).size(), 8))) {
    if (edge.isData()) return edge.source;
  }
  return kNone;
}

// Adds the plumbing between a user and its source, by its operator.
void addPlumbing(const View& view, size_t side, const Edge& edge, Classes& classes) {
  ItemId item = edge.item;
  for (size_t steps = 0; item != edge.source && item != kNone && steps < 2 * kLongestDetour; ++steps) {
    if (view.features(item).role != Role::PassThrough || view.edges(item).empty()) break;
    classes.add(side, item, view.features(item).op);
    item = view.edges(item)[0].item;
  }
}

std::vector<ItemId> parameterItems(const View& view, GraphId graph) {
  std::vector<ItemId> items;
  for (const NodeId parameter : view.program().dump.parameters(graph)) {
    if (view.onlyItem(parameter) != kNone) items.push_back(view.onlyItem(parameter));
  }
  return items;
}

const Graph* graphAround(const View& view, ItemId item) {
  const Dump& dump = view.program().dump;
  const GraphId graph = dump.node(view.node(item)).graph;
  return graph == kNone ? nullptr : &dump.graph(graph);
}

// An effect is normally known by the node that it is attached to. If that node has no counterpart, the effect
// is known by its user. A user that only continues the chain of effects is not enough: then the effect before
// it has to be paired as well.
bool isReattachedEffect(const Pairing& pairing, const Pairing::Pair& user, ItemId from, ItemId to) {
  const View& before = pairing.view(kFrom);
  const View& after = pairing.view(kTo);
  if (before.features(from).role != Role::Effect || before.features(from).op != after.features(to).op ||
      before.edges(from).empty() || after.edges(to).empty() ||
      pairing.ledger().rulesOut(before.node(from), after.node(to))) {
    return false;
  }
  const Role role = before.features(user.from).role;
  if (role != Role::Effect && role != Role::PassThrough) return true;
  const ItemId state = before.edges(from)[0].source;
  const ItemId otherState = after.edges(to)[0].source;
  const uint32_t group = pairing.groupOf(kFrom, state);
  return group != kNone ? group == pairing.groupOf(kTo, otherState) : state == kNone && otherState == kNone;
}

// Several operators make a tuple, and several take an item. A pass may swap one for another, such as for one
// that runs as a real kernel.
bool isSameTupleWork(const Pairing& pairing, ItemId from, ItemId to) {
  const View& before = pairing.view(kFrom);
  const View& after = pairing.view(kTo);
  const Features& own = before.features(from);
  const Features& other = after.features(to);
  if ((own.role != Role::MakeTuple && own.role != Role::TupleItem) || own.role != other.role ||
      own.elsewhere || own.op == other.op || disagree(own.type, other.type) ||
      before.edges(from).size() != after.edges(to).size() ||
      before.program().traits.nodes[before.node(from)].item !=
          after.program().traits.nodes[after.node(to)].item) {
    return false;
  }
  return std::ranges::equal(before.edges(from), after.edges(to), [&](const Edge& a, const Edge& b) {
    return pairing.groupOf(kFrom, a.source) == pairing.groupOf(kTo, b.source);
  });
}

}  // namespace

bool mayReplace(const Pairing& pairing, ItemId from, ItemId to) {
  const Features& before = pairing.view(kFrom).features(from);
  const Features& after = pairing.view(kTo).features(to);
  if (isSameTupleWork(pairing, from, to)) return true;
  if (!before.computes() || !after.computes() || disagree(before.type, after.type)) return false;
  if (pairing.ledger().rulesOut(pairing.view(kFrom).node(from), pairing.view(kTo).node(to))) return false;
  if (agree(before.frame, after.frame)) return true;
  const uint32_t input = pairing.groupOf(kFrom, firstDataSource(pairing.view(kFrom), from));
  return input != kNone && input == pairing.groupOf(kTo, firstDataSource(pairing.view(kTo), to)) &&
         agree(before.type, after.type);
}

void Pairing::spreadFrom(size_t index, Way way) {
  const Pair pair = pairs_[index];
  const Fit needed = way == Way::CloseUsers || way == Way::CloseOperands ? Fit::Close : Fit::Loose;
  if (way == Way::CloseUsers && leads_[index].intoGraph) spreadIntoGraph(pair);
  if (way == Way::CloseOperands && std::exchange(leads_[index].toOwnGraph, false)) spreadToOwnGraph(pair);
  if (way == Way::CloseUsers || way == Way::LooseUsers) {
    leads_[index].toUsers = leads_[index].toUsers && hasFreeUsers(pair);
    if (leads_[index].toUsers) spreadToUsers(pair, needed);
    return;
  }
  leads_[index].toOperands = leads_[index].toOperands && hasFreeOperands(pair);
  if (!leads_[index].toOperands) return;
  way == Way::Replacements ? replaceOperands(pair) : spreadToOperands(pair, needed);
}

// On both sides.
bool Pairing::hasFreeUsers(const Pair& pair) const {
  return std::ranges::all_of(kSides, [&](size_t side) {
    return std::ranges::any_of(view(side).users(side == kFrom ? pair.from : pair.to),
                               [&](const View::User& user) { return isFree(side, user.item); });
  });
}

// On either side, and with the plumbing on the way to them.
bool Pairing::hasFreeOperands(const Pair& pair) const {
  return std::ranges::any_of(kSides, [&](size_t side) {
    return std::ranges::any_of(view(side).edges(side == kFrom ? pair.from : pair.to), [&](const Edge& edge) {
      if (edge.source == kNone) return false;
      if (isFree(side, edge.source)) return true;
      return edge.item != edge.source && (isFree(side, edge.item) || view(side).edges(edge.item).empty() ||
                                          view(side).edges(edge.item)[0].item != edge.source);
    });
  });
}

// A close fit needs all the operands of a user to be paired. A loose fit takes any user that can be told
// apart.
void Pairing::spreadToUsers(const Pair& pair, Fit needed) {
  const std::array users = {view(kFrom).users(pair.from), view(kTo).users(pair.to)};
  const Pair& first = firstPairOf(groupOf(kFrom, pair.from));
  const bool isFirst = first.from == pair.from && first.to == pair.to;
  if (!isFirst && users[kFrom].size() + users[kTo].size() > kUsersSeenAgain) return;
  neighbours_.clear();
  for (const size_t side : kSides) {
    for (const View::User& user : users[side]) {
      if (!isFree(side, user.item)) continue;
      const Hash op = view(side).features(user.item).op;
      const Hash operands = operandKey(side, user.item);
      if (needed == Fit::Close) {
        if (operands != 0 && !user.ordering) neighbours_.add(side, user.item, mix(op, operands));
      } else {
        neighbours_.add(side, user.item,
                        user.ordering ? mix(op, sides_[side].inputs[user.item].operandSum) : op);
      }
    }
  }
  const Rule rule = needed == Fit::Close ? Rule::UserOfPairs : Rule::LikelyUser;
  neighbours_.forEach([&](Members from, Members to) { pairUp(from, to, needed, rule, pair.sure); });
}

void Pairing::spreadToOperands(const Pair& pair, Fit needed) {
  const auto before = view(kFrom).edges(pair.from);
  const auto after = view(kTo).edges(pair.to);
  const bool isTuple = view(kFrom).features(pair.from).role == Role::MakeTuple;
  if (before.size() != after.size() && isTuple && needed == Fit::Close) return;
  for (size_t at = 0; at < std::min(before.size(), after.size()); ++at) {
    if (before[at].source == kNone || after[at].source == kNone) continue;
    // Where a tuple lost or gained elements, places mean little.
    const Fit bar = before.size() != after.size() && isTuple ? Fit::Close : needed;
    if (!linkOperands(before[at].source, after[at].source, bar, pair.sure) && bar == Fit::Loose) {
      linkPastInsertions(before[at].source, after[at].source, pair.sure);
    }
    spreadThroughPlumbing(before[at], after[at], bar, pair.sure);
  }
}

// Returns whether the two are in one group afterwards.
bool Pairing::linkOperands(ItemId from, ItemId to, Fit needed, bool sure) {
  const bool bothFree = isFree(kFrom, from) && isFree(kTo, to);
  if (!isFree(kFrom, from) && !isFree(kTo, to)) return groupOf(kFrom, from) == groupOf(kTo, to);
  if (bothFree) {
    if (fit(from, to) < needed) return false;
    link(from, to, Rule::OperandOfPair, sure);
    return true;
  }
  // One is taken, so this would be a merge or a copy: they have to compute the same.
  const bool isLeaf =
      std::ranges::none_of(view(kFrom).edges(from).first(std::min<size_t>(view(kFrom).edges(from).size(), 8)),
                           &Edge::isData) &&
      view(kFrom).features(from).computes();
  if (needed == Fit::Close || fit(from, to) != Fit::Close) return false;
  if (!isLeaf && !agree(operandKey(kFrom, from), operandKey(kTo, to))) return false;
  link(from, to, Rule::Duplicate, sure);
  return true;
}

void Pairing::spreadThroughPlumbing(const Edge& from, const Edge& to, Fit needed, bool sure) {
  if (from.item == from.source || to.item == to.source) return;
  neighbours_.clear();
  for (const size_t side : kSides) addPlumbing(view(side), side, side == kFrom ? from : to, neighbours_);
  neighbours_.forEach([&](Members before, Members after) {
    if (before.size() == 1 && after.size() == 1) {
      linkOperands(before[0], after[0], needed, sure);
    } else if (before.size() == after.size() && needed == Fit::Loose) {
      for (size_t at = 0; at < before.size(); ++at) linkOperands(before[at], after[at], Fit::Close, sure);
    }
  });
}

// A pass put a few nodes between a user and its operand, or took some away.
void Pairing::linkPastInsertions(ItemId from, ItemId to, bool sure) {
  if (!isFree(kFrom, from) || !isFree(kTo, to)) return;
  for (const size_t side : kSides) {
    std::array ends = {from, to};
    for (size_t steps = 0; steps < kLongestDetour; ++steps) {
      ends[side] = firstDataSource(view(side), ends[side]);
      if (ends[side] == kNone || !isFree(side, ends[side])) break;
      if (view(side).features(ends[side]).computes() && fit(ends[kFrom], ends[kTo]) == Fit::Close) {
        return link(ends[kFrom], ends[kTo], Rule::PastInsertions, sure);
      }
    }
  }
}

void Pairing::replaceOperands(const Pair& pair) {
  const auto before = view(kFrom).edges(pair.from);
  const auto after = view(kTo).edges(pair.to);
  for (size_t at = 0; at < std::min(before.size(), after.size()); ++at) {
    const ItemId from = before[at].source;
    const ItemId to = after[at].source;
    if (from == kNone || to == kNone || !isFree(kFrom, from) || !isFree(kTo, to)) continue;
    if (isReattachedEffect(*this, pair, from, to)) {
      link(from, to, Rule::OperandOfPair, pair.sure);
    } else if (mayReplace(*this, from, to)) {
      const bool sameOperator = view(kFrom).features(from).op == view(kTo).features(to).op;
      link(from, to, sameOperator ? Rule::OperandOfPair : Rule::SameSlot, pair.sure);
    }
  }
}

void Pairing::spreadIntoGraph(const Pair& pair) {
  const Graph* before = graphAround(view(kFrom), pair.from);
  const Graph* after = graphAround(view(kTo), pair.to);
  if (before == nullptr || after == nullptr) return;
  const std::array parameters = {
      parameterItems(view(kFrom), view(kFrom).program().dump.node(view(kFrom).node(pair.from)).graph),
      parameterItems(view(kTo), view(kTo).program().dump.node(view(kTo).node(pair.to)).graph)};
  const auto linkInOrder = [&](Members from, Members to) {
    for (size_t at = 0; at < std::min(from.size(), to.size()); ++at) {
      if (!isFree(kFrom, from[at]) || !isFree(kTo, to[at]) || fit(from[at], to[at]) == Fit::None) continue;
      link(from[at], to[at], Rule::PartOfGraph, pair.sure);
    }
  };
  Classes byName;
  for (const size_t side : kSides) {
    for (const ItemId item : parameters[side]) byName.add(side, item, view(side).features(item).label);
  }
  byName.forEach([&](Members from, Members to) {
    if (from.size() == to.size()) linkInOrder(from, to);
  });
  // An entry's nameless parameters get reordered, and are found from their users. Others are bound by place.
  const Dump& dump = view(kTo).program().dump;
  const bool isEntry = dump.entry() != kNone && after == &dump.graph(dump.entry());
  const auto dataCount = [&](size_t side) {
    return std::ranges::count_if(parameters[side], [&](ItemId item) {
      return !view(side).program().traits.nodes[view(side).node(item)].ordering;
    });
  };
  if (!isEntry && dataCount(kFrom) == dataCount(kTo)) linkInOrder(parameters[kFrom], parameters[kTo]);

  const ItemId result = view(kFrom).onlyItem(before->result);
  const ItemId otherResult = view(kTo).onlyItem(after->result);
  if (result != kNone && otherResult != kNone) link(result, otherResult, Rule::PartOfGraph, pair.sure);
}

void Pairing::spreadToOwnGraph(const Pair& pair) {
  const auto freeGraphAround = [&](size_t side, ItemId item) {
    const Graph* graph = graphAround(view(side), item);
    const ItemId header = graph == nullptr ? kNone : view(side).onlyItem(graph->header);
    return isFree(side, header) ? header : kNone;
  };
  const ItemId to = freeGraphAround(kTo, pair.to);
  const ItemId from = to == kNone ? kNone : freeGraphAround(kFrom, pair.from);
  if (from == kNone) return;
  if (agree(view(kFrom).features(from).label, view(kTo).features(to).label)) {
    link(from, to, Rule::GraphOfPair, pair.sure);
  }
}

}  // namespace irnav
