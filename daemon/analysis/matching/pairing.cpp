#include "analysis/matching/pairing.h"

#include <numeric>
#include <tuple>

#include "support/hash_table.h"
#include "support/text.h"

namespace irnav {
namespace {

// Wide nodes are compared again from each of their operands, so only this many are looked at.
constexpr size_t kOperandsCompared = 32;

struct OperandTally {
  size_t agreeing = 0;
  size_t clashing = 0;
  bool constantsClash = false;
  bool sameGraph = false;
};

OperandTally compareOperands(const Pairing& pairing, ItemId from, ItemId to) {
  const auto before = pairing.view(kFrom).edges(from);
  const auto after = pairing.view(kTo).edges(to);
  OperandTally tally;
  for (size_t at = 0; at < std::min({before.size(), after.size(), kOperandsCompared}); ++at) {
    tally.constantsClash |= disagree(before[at].constant, after[at].constant);
    if (!before[at].isData() || !after[at].isData()) continue;
    const uint32_t group = pairing.groupOf(kFrom, before[at].source);
    const uint32_t otherGroup = pairing.groupOf(kTo, after[at].source);
    const bool paired = group != kNone && group == otherGroup;
    const Features& callee = pairing.view(kFrom).features(before[at].source);
    const Features& otherCallee = pairing.view(kTo).features(after[at].source);
    const bool graphs = callee.role == Role::Graph && otherCallee.role == Role::Graph;
    if (paired) {
      ++tally.agreeing;
      tally.sameGraph |= graphs && at == 0;
    } else if (!graphs || !isDerivedGraph(pairing, before[at].source, after[at].source)) {
      tally.clashing += group != kNone && otherGroup != kNone ? 1 : 0;
      tally.constantsClash |= graphs && disagree(callee.label, otherCallee.label);
    }
  }
  return tally;
}

// This hash tells a node from a copy that reads the same values through other plumbing.
Hash plumbingAbove(const View& view, ItemId item) {
  Hash hash = 0;
  for (const Edge& edge : view.edges(item).first(std::min(view.edges(item).size(), kOperandsCompared))) {
    hash = mix(hash, edge.item == edge.source ? 0 : view.features(edge.item).op);
  }
  return hash;
}

Fit fitOfNames(const Features& before, const Features& after) {
  if (before.role == Role::Graph) return disagree(before.label, after.label) ? Fit::Loose : Fit::Close;
  if ((before.weight || after.weight) && before.label != after.label) return Fit::None;
  if (agree(before.label, after.label)) return Fit::Close;
  return disagree(before.type, after.type) ? Fit::None : Fit::Loose;
}

}  // namespace

bool isDerivedGraph(const Pairing& pairing, ItemId from, ItemId to) {
  const NodeTraits& before = pairing.view(kFrom).program().traits.nodes[pairing.view(kFrom).node(from)];
  const NodeTraits& after = pairing.view(kTo).program().traits.nodes[pairing.view(kTo).node(to)];
  const std::string_view label = after.label.text();
  if (before.label.empty() || before.backward != after.backward || !label.ends_with(before.label.text()))
    return false;
  return std::ranges::count_if(label.substr(0, label.size() - before.label.text().size()), isLetter) <= 2;
}

void Classes::forEach(const std::function<void(Members, Members)>& visit) {
  if (entries_.size() < 2) return;
  if (entries_.size() == 2) {
    const bool isSwapped = entries_[0].side == kTo;
    const Entry from = entries_[isSwapped ? 1 : 0];
    const Entry to = entries_[isSwapped ? 0 : 1];
    if (from.key == to.key && from.side != to.side) visit({&from.item, 1}, {&to.item, 1});
    return;
  }
  // In this order, classes get their numbers and their members in the order that is promised.
  const auto order = [](const Entry& entry) { return std::tie(entry.side, entry.item, entry.key); };
  if (!std::ranges::is_sorted(entries_, {}, order)) std::ranges::sort(entries_, {}, order);
  entries_.erase(std::ranges::unique(entries_, {}, order).begin(), entries_.end());
  const auto later = std::ranges::find(entries_, kTo, &Entry::side);
  if (later == entries_.begin() || later == entries_.end()) return;

  // Each key gives way to a bucket: one for each class and side.
  HashTable<uint32_t> numbers(later - entries_.begin());
  for (Entry& entry : std::span(entries_.begin(), later))
    entry.key = Hash{2} * numbers.tryAdd(entry.key, static_cast<uint32_t>(numbers.size())).first;
  const size_t unshared = 2 * numbers.size();
  for (Entry& entry : std::span(later, entries_.end())) {
    const uint32_t* number = numbers.find(entry.key);
    entry.key = number == nullptr ? unshared : Hash{2} * *number + 1;
  }
  std::vector<uint32_t> starts(unshared + 3);
  for (const Entry& entry : entries_) ++starts[entry.key + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<ItemId> items(entries_.size());
  for (const Entry& entry : entries_) items[starts[entry.key + 1]++] = entry.item;
  const auto members = [&](size_t bucket) {
    return Members(items).subspan(starts[bucket], starts[bucket + 1] - starts[bucket]);
  };
  for (size_t bucket = 0; bucket < unshared; bucket += 2) {
    if (!members(bucket + 1).empty()) visit(members(bucket), members(bucket + 1));
  }
}

Pairing::Pairing(const View& from, const View& to, Ledger& ledger, const Task& task)
    : ledger_(ledger), task_(task) {
  sides_[kFrom].view = &from;
  sides_[kTo].view = &to;
  for (Side& side : sides_) {
    side.freeCount = side.view->size();
    side.groups.assign(side.freeCount, kNone);
    side.inputs.resize(side.freeCount);
    for (ItemId item = 0; item < side.freeCount; ++item) {
      side.inputs[item].waiting =
          static_cast<uint32_t>(std::ranges::count_if(side.view->edges(item), &Edge::isData));
    }
  }
  pairs_.reserve(from.size());
  leads_.reserve(from.size());
  for (const Link& known : std::vector(ledger.links())) {
    const ItemId before = from.onlyItem(known.from);
    const ItemId after = to.onlyItem(known.to);
    if (before != kNone && after != kNone) link(before, after, known.rule, known.sure);
  }
}

uint32_t Pairing::groupOfGraph(size_t side, ItemId item) const {
  const Dump& dump = view(side).program().dump;
  const GraphId graph = dump.node(view(side).node(item)).graph;
  return graph == kNone ? kNone : groupOf(side, view(side).onlyItem(dump.graph(graph).header));
}

Hash Pairing::operandKey(size_t side, ItemId item) const {
  return sides_[side].inputs[item].waiting == 0 ? sides_[side].inputs[item].operandSum : 0;
}

Fit Pairing::fit(ItemId from, ItemId to) const {
  const Features& before = view(kFrom).features(from);
  const Features& after = view(kTo).features(to);
  if (before.op != after.op || ledger_.rulesOut(view(kFrom).node(from), view(kTo).node(to))) return Fit::None;
  if (before.role == Role::Graph || before.role == Role::Parameter) return fitOfNames(before, after);

  const OperandTally operands = compareOperands(*this, from, to);
  const bool sameOperands = agree(operandKey(kFrom, from), operandKey(kTo, to));
  // A chain of effects looks the same all along, so only the attached node tells where on it one is.
  if (before.role == Role::Effect) return sameOperands ? Fit::Close : Fit::None;
  if (before.role == Role::TupleItem && operands.constantsClash) return Fit::None;
  if (!before.computes() && before.role != Role::Call && operands.clashing > operands.agreeing)
    return Fit::None;

  const bool isLeaf = view(kFrom).edges(from).empty();
  if (isLeaf && before.attributes != after.attributes) return Fit::None;
  // Passes add and reorder a graph's parameters, and the arguments of its calls with them.
  if (before.role == Role::Call && operands.sameGraph && !sameOperands) return Fit::Loose;
  const bool otherWork = operands.clashing > 0 && !sameOperands;
  const bool otherPass = before.backward != after.backward && !before.rebuilt && !after.rebuilt;
  const bool otherType = disagree(before.type, after.type);
  const bool otherFrame = disagree(before.frame, after.frame);
  if (!otherWork && !operands.constantsClash && !otherPass && (sameOperands || (!otherType && !otherFrame))) {
    return Fit::Close;
  }
  const auto count = [](auto... flags) { return (static_cast<int>(flags) + ...); };
  const int against = count(otherWork, operands.constantsClash, otherPass, otherPass, otherType, otherFrame);
  const bool samePlace = before.computes() && before.scope == after.scope && against == 1 && otherType;
  const int support =
      count(samePlace, sameOperands, operands.agreeing > operands.clashing, agree(before.frame, after.frame),
            agree(before.type, after.type), agree(before.stack, after.stack) && before.scope == after.scope);
  return support >= against ? Fit::Loose : Fit::None;
}

void Pairing::link(ItemId from, ItemId to, Rule rule, bool sure) {
  if (!isFree(kFrom, from) && !isFree(kTo, to)) return;
  const uint32_t group =
      std::min({groupOf(kFrom, from), groupOf(kTo, to), static_cast<uint32_t>(pairs_.size())});
  pairs_.push_back({from, to, sure});
  const bool isGraph = view(kFrom).features(from).role == Role::Graph;
  leads_.push_back({.toOwnGraph = !isGraph, .intoGraph = isGraph});
  ledger_.add(view(kFrom).node(from), view(kTo).node(to), rule, sure);
  join(kFrom, from, group);
  join(kTo, to, group);
}

void Pairing::join(size_t side, ItemId item, uint32_t group) {
  if (!isFree(side, item)) return;
  Side& state = sides_[side];
  state.groups[item] = group;
  --state.freeCount;
  for (const View::User& user : state.view->users(item)) {
    if (user.ordering) {
      state.inputs[user.item].orderingSum += static_cast<uint32_t>(mix(1, group));
    } else {
      state.inputs[user.item].operandSum += mix(user.position, group);
      --state.inputs[user.item].waiting;
    }
  }
}

Hash Pairing::keyFor(Distinction distinction, size_t side, ItemId item) const {
  const Features& own = view(side).features(item);
  const Hash work = mix(view(side).constants(item), sides_[side].inputs[item].operandSum);
  const Hash after = sides_[side].inputs[item].orderingSum;
  const auto given = [](Hash needed, Hash key) { return needed == 0 ? 0 : mix(needed, key); };
  switch (distinction) {
    case Distinction::IdAndWork:
      return given(own.id, work);
    case Distinction::SerialAndWork:
      return given(own.serial, work);
    case Distinction::ForwardIdAndWork:
      return given(own.gradientOf, work);
    case Distinction::Everything:
      return mix(work, own.type, own.attributes, own.scope, own.stack, own.label, after,
                 groupOfGraph(side, item), plumbingAbove(view(side), item));
    case Distinction::StackAndWork:
      return given(own.stack, mix(work, own.type, own.scope));
    case Distinction::EffectAndWork:
      return given(after, work);
    case Distinction::LineAndWork:
      return given(own.frame, mix(work, own.type, own.scope));
    case Distinction::LineAndScope:
      return given(own.frame, mix(view(side).constants(item), own.type, own.scope));
    case Distinction::LineAndType:
      return given(own.frame, mix(view(side).constants(item), own.type));
    case Distinction::TypeAndWork:
      return mix(work, own.type, own.attributes, own.backward ? 1 : 0);
    case Distinction::Constants:
      return mix(view(side).constants(item), own.backward ? 1 : 0);
    case Distinction::Line:
      return own.frame;
    case Distinction::Nothing:
      break;
  }
  return 1;
}

void Pairing::pairUp(Members from, Members to, Fit needed, Rule rule, bool sure) {
  const auto linkIfAlone = [&](Members before, Members after) {
    if (before.size() != 1 || after.size() != 1 || !isFree(kFrom, before[0]) || !isFree(kTo, after[0]))
      return;
    if (fit(before[0], after[0]) >= needed) link(before[0], after[0], rule, sure);
  };
  if (from.size() == 1 && to.size() == 1) return linkIfAlone(from, to);
  for (size_t level = 0; level < kDistinctions; ++level) {
    Classes classes;
    for (const size_t side : kSides) {
      bool anyFree = false;
      for (const ItemId item : side == kFrom ? from : to) {
        if (!isFree(side, item)) continue;
        anyFree = true;
        classes.add(side, item, keyFor(static_cast<Distinction>(level), side, item));
      }
      if (!anyFree) return;
    }
    classes.forEach(linkIfAlone);
  }
}

void Pairing::spread() {
  for (size_t way = 0; way < ways_ && freeCount(kFrom) + freeCount(kTo) > 0;) {
    if (done_[way] == pairs_.size()) {
      ++way;
      continue;
    }
    if (done_[way] % 4096 == 0) task_.checkpoint();
    spreadFrom(done_[way]++, static_cast<Way>(way));
    way = 0;
  }
}

void Pairing::spreadAgain() {
  done_ = {};
  spread();
}

}  // namespace irnav
