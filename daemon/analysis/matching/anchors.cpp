#include "analysis/matching/anchors.h"

#include <map>

namespace irnav {
namespace {

using Members = Classes::Members;
enum class Among : uint8_t { All, Free };

// Gives a key only if the dump states `needed`. Otherwise it gives 0, which is in no class.
template <typename... More>
Hash keyIf(Hash needed, More... more) {
  return needed == 0 ? 0 : mix(needed, more...);
}

bool isDone(const Pairing& pairing) { return pairing.freeCount(kFrom) == 0 || pairing.freeCount(kTo) == 0; }

// `keyOf` takes a side, an item and its features.
Classes classify(const Pairing& pairing, Among among, const auto& keyOf) {
  Classes classes(among == Among::All ? pairing.view(kFrom).size() + pairing.view(kTo).size()
                                      : pairing.freeCount(kFrom) + pairing.freeCount(kTo));
  for (const size_t side : kSides) {
    const View& view = pairing.view(side);
    for (ItemId item = 0; item < view.size(); ++item) {
      if (among == Among::All || pairing.isFree(side, item))
        classes.add(side, item, keyOf(side, item, view.features(item)));
    }
  }
  return classes;
}

// Links the items that are alone with their key on both sides. Those that are paired already are asked for
// theirs only if that could still matter.
void anchor(Pairing& pairing, Among among, Fit needed, Rule rule, const auto& keyOf) {
  if (isDone(pairing)) return;
  const auto keyAt = [&](size_t side, ItemId item) {
    return keyOf(side, item, pairing.view(side).features(item));
  };
  std::vector<std::pair<ItemId, ItemId>> alone;
  classify(pairing, Among::Free, keyOf).forEach([&](Members from, Members to) {
    if (from.size() == 1 && to.size() == 1) alone.emplace_back(from[0], to[0]);
  });
  if (among == Among::All && !alone.empty() && !pairing.pairs().empty()) {
    HashTable<uint32_t> places(alone.size());
    for (uint32_t at = 0; at < alone.size(); ++at) places.tryAdd(keyAt(kFrom, alone[at].first), at);
    for (const size_t side : kSides) {
      for (ItemId item = 0; item < pairing.view(side).size(); ++item) {
        const Hash key = pairing.isFree(side, item) ? 0 : keyAt(side, item);
        if (const uint32_t* at = key == 0 ? nullptr : places.find(key)) alone[*at].first = kNone;
      }
    }
  }
  for (const auto& [from, to] : alone) {
    if (from != kNone && (needed == Fit::None || pairing.fit(from, to) >= needed))
      pairing.link(from, to, rule);
  }
}

void anchorAndSpread(Pairing& pairing, Among among, Fit needed, Rule rule, const auto& keyOf) {
  anchor(pairing, among, needed, rule, keyOf);
  pairing.spread();
}

// For each item, a hash of everything that it is computed from, and one of everything that is done with it.
struct Surroundings {
  std::vector<Hash> above;
  std::vector<Hash> below;
};

Surroundings surroundingsOf(const Pairing& pairing, size_t side) {
  const View& view = pairing.view(side);
  Surroundings result{std::vector<Hash>(view.size()), std::vector<Hash>(view.size())};
  const auto own = [&](ItemId item) {
    const Features& features = view.features(item);
    const bool named = features.role == Role::Graph || features.weight;
    return mix(features.op, view.constants(item), features.type, features.attributes,
               named ? features.label : 0);
  };
  const auto seenFrom = [&](ItemId item, bool ready, const std::vector<Hash>& hashes) {
    if (!pairing.isFree(side, item)) return mix(1, pairing.groupOf(side, item));
    return ready ? hashes[item] : own(item);
  };
  for (ItemId item = 0; item < view.size(); ++item) {
    if (!pairing.isFree(side, item)) continue;
    Hash hash = own(item);
    for (const Edge& edge : view.edges(item)) {
      if (edge.isData()) hash = mix(hash, seenFrom(edge.source, edge.source < item, result.above));
    }
    result.above[item] = hash;
  }
  for (ItemId item = view.size(); item-- > 0;) {
    if (!pairing.isFree(side, item)) continue;
    Hash sum = 0;
    for (const View::User& user : view.users(item)) {
      sum += mix(user.position, seenFrom(user.item, user.item > item, result.below));
    }
    result.below[item] = mix(result.above[item], sum);
  }
  return result;
}

bool isEntryPart(const View& view, ItemId item) {
  const Dump& dump = view.program().dump;
  return dump.entry() != kNone && dump.node(view.node(item)).graph == dump.entry();
}

ItemId graphItemOf(const View& view, ItemId item) {
  const Dump& dump = view.program().dump;
  const GraphId graph = dump.node(view.node(item)).graph;
  return graph == kNone ? kNone : view.onlyItem(dump.graph(graph).header);
}

bool isRewritten(const Pairing& pairing, const Pairing::Pair& pair) {
  return pairing.view(kFrom).features(pair.from).op != pairing.view(kTo).features(pair.to).op;
}

// Attaches the free operands of a rewritten item that only it uses: lowering made them, or fusion absorbed
// them.
void attachParts(Pairing& pairing, const Pairing::Pair& pair, size_t side) {
  const View& view = pairing.view(side);
  const ItemId whole = side == kFrom ? pair.to : pair.from;
  const View& otherView = pairing.view(1 - side);
  const Hash frame = otherView.features(whole).frame;
  const auto feedsWhole = [&](const Edge& edge) {
    const uint32_t group = edge.isData() ? pairing.groupOf(side, edge.source) : kNone;
    const auto inputs = otherView.edges(whole);
    return group != kNone &&
           std::ranges::any_of(inputs.first(std::min<size_t>(inputs.size(), 8)), [&](const Edge& input) {
             return pairing.groupOf(1 - side, input.source) == group;
           });
  };
  for (const Edge& edge : view.edges(side == kFrom ? pair.from : pair.to)) {
    if (!edge.isData() || !pairing.isFree(side, edge.source)) continue;
    const ItemId part = edge.source;
    if (!view.features(part).computes() || view.users(part).size() != 1) continue;
    if (!agree(view.features(part).frame, frame) && std::ranges::none_of(view.edges(part), feedsWhole))
      continue;
    pairing.link(side == kFrom ? part : whole, side == kFrom ? whole : part, Rule::PartOfRewrite, pair.sure);
  }
}

// Attaches each free item of one side to the only item of the other side that has the same operator,
// operands, constants and type, and for which `markOf` gives the same.
void attachRepeats(Pairing& pairing, size_t side, Hash (*markOf)(const Features&),
                   bool onlyWithoutLine = false) {
  const auto keyOf = [&](size_t at, ItemId item) {
    const Features& own = pairing.view(at).features(item);
    const Hash work = keyIf(pairing.operandKey(at, item), own.op, pairing.view(at).constants(item), own.type);
    return work == 0 ? 0 : keyIf(markOf(own), work);
  };
  const auto mayRepeat = [&](ItemId item) {
    const Features& own = pairing.view(side).features(item);
    return pairing.isFree(side, item) && own.role != Role::Return && (!onlyWithoutLine || own.frame == 0) &&
           keyOf(side, item) != 0;
  };
  ItemId first = 0;
  while (first < pairing.view(side).size() && !mayRepeat(first)) ++first;
  if (first == pairing.view(side).size()) return pairing.spread();

  const size_t other = 1 - side;
  HashTable<ItemId> originals(pairing.view(other).size());
  for (ItemId item = 0; item < pairing.view(other).size(); ++item) {
    const Hash key = keyOf(other, item);
    if (key == 0) continue;
    if (const auto [original, isNew] = originals.tryAdd(key, item); !isNew) original = kNone;
  }
  for (ItemId item = first; item < pairing.view(side).size(); ++item) {
    if (!mayRepeat(item)) continue;
    const Features& own = pairing.view(side).features(item);
    const ItemId* original = originals.find(keyOf(side, item));
    if (original == nullptr || *original == kNone) continue;
    const ItemId from = side == kFrom ? item : *original;
    const ItemId to = side == kFrom ? *original : item;
    // A copy that lost its line has lost its id too, which would rule it out.
    const bool isBare =
        onlyWithoutLine && own.id == 0 && own.backward == pairing.view(kFrom).features(from).backward;
    if (isBare || pairing.fit(from, to) == Fit::Close) pairing.link(from, to, Rule::Duplicate);
  }
  pairing.spread();
}

}  // namespace

void anchorByOperator(Pairing& pairing) {
  anchorAndSpread(pairing, Among::All, Fit::None, Rule::SameStructure,
                  [](size_t, ItemId, const Features& own) { return own.op; });
}

void anchorByIdentity(Pairing& pairing) {
  const bool exact = pairing.ledger().idsAreExact();
  anchor(pairing, Among::All, Fit::None, Rule::UniqueId, [&](size_t, ItemId, const Features& own) {
    return keyIf(own.id, exact && own.computes() ? 0 : own.op);
  });
  anchor(pairing, Among::All, Fit::None, Rule::GlobalName,
         [&](size_t side, ItemId item, const Features& own) {
           const bool named = own.role == Role::Parameter || own.role == Role::Graph;
           const bool isGlobal = own.computes() && pairing.view(side).edges(item).empty();
           return isGlobal || (named && (own.weight || isEntryPart(pairing.view(side), item)))
                      ? keyIf(own.label, own.op)
                      : 0;
         });
  anchor(pairing, Among::All, Fit::None, Rule::NameSerial, [](size_t, ItemId, const Features& own) {
    return keyIf(own.serial, own.op, own.role == Role::Graph ? own.label : 0);
  });
  anchor(pairing, Among::All, Fit::None, Rule::GradientId,
         [](size_t, ItemId, const Features& own) { return keyIf(own.gradientOf, own.op, own.type); });
}

void anchorByLikeness(Pairing& pairing) {
  pairing.spread();
  anchorAndSpread(pairing, Among::All, Fit::None, Rule::GraphName, [](size_t, ItemId, const Features& own) {
    return own.role == Role::Graph ? own.label : 0;
  });
  anchorAndSpread(pairing, Among::All, Fit::Loose, Rule::UniqueLine,
                  [&](size_t side, ItemId item, const Features& own) {
                    return keyIf(own.stack, own.op, own.scope, own.type, pairing.view(side).constants(item));
                  });
  anchorAndSpread(pairing, Among::All, Fit::Loose, Rule::UniqueLine,
                  [](size_t, ItemId, const Features& own) { return keyIf(own.frame, own.op, own.type); });
  if (isDone(pairing)) return;
  const std::array around = {surroundingsOf(pairing, kFrom), surroundingsOf(pairing, kTo)};
  anchor(pairing, Among::Free, Fit::Close, Rule::SameSurroundings,
         [&](size_t side, ItemId item, const Features& own) {
           return own.computes() ? around[side].above[item] : 0;
         });
  anchorAndSpread(pairing, Among::Free, Fit::Close, Rule::SameSurroundings,
                  [&](size_t side, ItemId item, const Features& own) {
                    return own.computes() ? around[side].below[item] : 0;
                  });
}

void attachDuplicates(Pairing& pairing) {
  if (pairing.freeCount(kFrom) > 0) attachRepeats(pairing, kFrom, [](const Features&) -> Hash { return 1; });
  // A new node that repeats an old one is a copy only if it comes from the same line.
  if (pairing.freeCount(kTo) > 0) attachRepeats(pairing, kTo, [](const Features& own) { return own.frame; });
  // A recomputed copy has no line but keeps its scope.
  if (pairing.freeCount(kTo) == 0) return;
  attachRepeats(pairing, kTo, [](const Features& own) { return own.computes() ? own.scope : 0; }, true);
}

void anchorLeftovers(Pairing& pairing) {
  if (isDone(pairing)) return;
  pairing.spreadAgain();
  const auto constants = [&](size_t side, ItemId item) { return pairing.view(side).constants(item); };
  anchorAndSpread(pairing, Among::Free, Fit::Loose, Rule::LastInGraph,
                  [&](size_t side, ItemId item, const Features& own) {
                    const uint32_t graph = pairing.groupOfGraph(side, item);
                    return graph == kNone ? 0 : keyIf(own.frame, graph, own.op, own.label);
                  });
  anchorAndSpread(pairing, Among::Free, Fit::Loose, Rule::LastOnLine,
                  [&](size_t side, ItemId item, const Features& own) {
                    return keyIf(own.frame, own.op, own.type, own.scope, constants(side, item));
                  });
  anchorAndSpread(pairing, Among::Free, Fit::Loose, Rule::LastOnLine,
                  [](size_t, ItemId, const Features& own) { return keyIf(own.frame, own.op, own.type); });
  anchorAndSpread(
      pairing, Among::Free, Fit::Close, Rule::LastInGraph,
      [&](size_t side, ItemId item, const Features& own) {
        const uint32_t graph = pairing.groupOfGraph(side, item);
        return graph == kNone ? 0 : mix(graph, own.op, own.type, own.attributes, constants(side, item));
      });
  anchorAndSpread(pairing, Among::Free, Fit::Close, Rule::LastOfKind,
                  [&](size_t side, ItemId item, const Features& own) {
                    const bool telling = own.computes() || (own.role == Role::TupleItem && own.type != 0);
                    return telling ? mix(own.op, own.type, own.scope, constants(side, item)) : 0;
                  });
  anchorAndSpread(pairing, Among::Free, Fit::Close, Rule::LastOfKind,
                  [](size_t, ItemId, const Features& own) {
                    return own.computes() ? keyIf(own.type, own.op) : own.role == Role::Graph ? own.label : 0;
                  });
}

void anchorGraphsByContents(Pairing& pairing) {
  std::map<std::pair<ItemId, ItemId>, size_t> shared;
  for (const Pairing::Pair& pair : pairing.pairs()) {
    const ItemId from = graphItemOf(pairing.view(kFrom), pair.from);
    const ItemId to = graphItemOf(pairing.view(kTo), pair.to);
    if (from != kNone && to != kNone && pairing.isFree(kFrom, from) && pairing.isFree(kTo, to))
      ++shared[{from, to}];
  }
  const auto sizeOf = [&](size_t side, ItemId item) {
    const Dump& dump = pairing.view(side).program().dump;
    const GraphId graph = dump.node(pairing.view(side).node(item)).graph;
    return dump.body(graph).size() + dump.parameters(graph).size();
  };
  // Other graphs may have been inlined into a derived graph, so its name counts for more than its contents.
  for (const auto& [graphs, count] : shared) {
    const auto [from, to] = graphs;
    if (!isDerivedGraph(pairing, from, to)) continue;
    if (pairing.isFree(kFrom, from) && pairing.isFree(kTo, to)) pairing.link(from, to, Rule::GraphContents);
  }
  for (const auto& [graphs, count] : shared) {
    const auto [from, to] = graphs;
    const bool holdsMost = 2 * count > sizeOf(kFrom, from) - 1 && 4 * count > sizeOf(kTo, to);
    if (holdsMost && pairing.isFree(kFrom, from) && pairing.isFree(kTo, to))
      pairing.link(from, to, Rule::GraphContents);
  }
  if (pairing.view(kFrom).program().dump.graphs().size() ==
      pairing.view(kTo).program().dump.graphs().size()) {
    anchor(pairing, Among::Free, Fit::None, Rule::EntryGraph,
           [&](size_t side, ItemId item, const Features& own) {
             return own.role == Role::Graph && isEntryPart(pairing.view(side), item) ? 1 : 0;
           });
  }
  pairing.spread();
}

void anchorTwins(Pairing& pairing) {
  for (const bool byUsers : {true, false}) {
    if (isDone(pairing)) return;
    const std::array around = {surroundingsOf(pairing, kFrom), surroundingsOf(pairing, kTo)};
    const auto keyOf = [&](size_t side, ItemId item, const Features& own) {
      const Surroundings& all = around[side];
      return mix(byUsers ? all.below[item] : all.above[item], own.frame, own.scope,
                 pairing.groupOfGraph(side, item));
    };
    classify(pairing, Among::Free, keyOf).forEach([&](Members from, Members to) {
      if (from.size() != to.size()) return;
      const auto* next = to.data();
      for (const ItemId item : from) {
        while (next != to.data() + to.size() && !pairing.isFree(kTo, *next)) ++next;
        if (next == to.data() + to.size()) return;
        if (!pairing.isFree(kFrom, item) || pairing.fit(item, *next) == Fit::None) continue;
        const bool alone = from.size() == 1;
        pairing.link(item, *next, alone ? Rule::SameSurroundings : Rule::TwinsInOrder, alone);
        pairing.spread();
      }
    });
  }
}

void attachCopies(Pairing& pairing, Kinship kinship) {
  const auto keyOf = [](size_t, ItemId, const Features& own) { return keyIf(own.id, own.op); };
  classify(pairing, Among::All, keyOf).forEach([&](Members from, Members to) {
    if (from.size() != 1 && to.size() != 1) return;
    for (const ItemId before : from) {
      for (const ItemId after : to) {
        // Copies with other operands were not merged: they are in other segments.
        const bool mayBeElsewhere = kinship == Kinship::Segment && from.size() > 1;
        if (!mayBeElsewhere || agree(pairing.operandKey(kFrom, before), pairing.operandKey(kTo, after)))
          pairing.link(before, after, Rule::CopyById);
      }
    }
  });
  if (pairing.freeCount(kTo) == 0) return;
  const auto sourceOf = [&](size_t side, ItemId item, const Features& own) {
    return own.computes() ? keyIf(own.frame, own.op, own.scope, own.type, pairing.view(side).constants(item))
                          : 0;
  };
  classify(pairing, Among::All, sourceOf).forEach([&](Members from, Members to) {
    if (from.size() != 1) return;
    const auto isCopy = [&](ItemId item) { return pairing.fit(from[0], item) != Fit::None; };
    const bool backward = pairing.view(kFrom).features(from[0]).backward;
    for (const ItemId item : to) {
      if (pairing.view(kTo).features(item).backward == backward && isCopy(item))
        pairing.link(from[0], item, Rule::CopyByLine);
    }
  });
  pairing.spread();
}

void findReplacements(Pairing& pairing) {
  if (isDone(pairing)) return;
  pairing.allowReplacements();
  anchorAndSpread(pairing, Among::All, Fit::None, Rule::RewrittenId,
                  [](size_t, ItemId, const Features& own) { return own.computes() ? own.id : 0; });
  const auto samePlace = [&](size_t side, ItemId item, const Features& own) {
    const bool hasValue = own.computes() || own.role == Role::MakeTuple || own.role == Role::TupleItem;
    return hasValue ? keyIf(pairing.operandKey(side, item), own.type, own.frame) : 0;
  };
  classify(pairing, Among::Free, samePlace).forEach([&](Members from, Members to) {
    if (from.size() == 1 && to.size() == 1 && mayReplace(pairing, from[0], to[0])) {
      pairing.link(from[0], to[0], Rule::SameSlot);
    }
  });
  pairing.spread();
  for (size_t at = 0; at < pairing.pairs().size(); ++at) {
    const Pairing::Pair pair = pairing.pairs()[at];
    if (!isRewritten(pairing, pair)) continue;
    for (const size_t side : kSides) attachParts(pairing, pair, side);
  }
}

}  // namespace irnav
