#include "analysis/shapes/lattice.h"

#include <algorithm>

#include "analysis/shapes/application.h"

namespace irnav {
namespace {

using AbstractKind = Abstract::Kind;

constexpr size_t kMostClosures = 16;

// Tuples share their items, so a few lines can make one that is exponentially large when unfolded. Each walk
// stops after this many items.
constexpr size_t kLongestWalk = size_t{1} << 14;

template <typename Combine>
AbstractRef itemByItem(const AbstractRef& a, const AbstractRef& b, const Combine& combine) {
  std::vector<AbstractRef> items(a->items.size());
  std::ranges::transform(a->items, b->items, items.begin(), combine);
  return items == a->items ? a : tupleAbstract(std::move(items));
}

AbstractRef joinedFunctions(const AbstractRef& a, const AbstractRef& b) {
  Abstract both{.kind = AbstractKind::Function};
  std::ranges::set_union(a->closures, b->closures, std::back_inserter(both.closures));
  if (both.closures.size() > kMostClosures) return bareAbstract();
  return both.closures == a->closures ? a : std::make_shared<Abstract>(std::move(both));
}

AbstractRef joinedTensors(const AbstractRef& a, const AbstractRef& b) {
  Abstract both{
      .kind = a->kind, .element = a->element == b->element ? a->element : Element(), .shape = a->shape};
  if (!a->isTensor() || (a->hasRank() && b->hasRank() && a->shape.size() == b->shape.size())) {
    std::ranges::transform(a->shape, b->shape, both.shape.begin(),
                           [](int64_t x, int64_t y) { return x == y ? x : kUnknownSize; });
  } else {
    both.shape = {kUnknownRank};
  }
  if (a->integer == b->integer) both.integer = a->integer;
  if (a->real == b->real) both.real = a->real;
  const bool covers = both.element == a->element && both.shape == a->shape && both.integer == a->integer &&
                      both.real == a->real && a->items.empty();
  return covers ? a : std::make_shared<Abstract>(std::move(both));
}

AbstractRef joinedWithin(const AbstractRef& a, const AbstractRef& b, size_t& walked) {
  if (a == b || b->is(AbstractKind::Pending) || a->is(AbstractKind::Unknown)) return a;
  if (a->is(AbstractKind::Pending)) return b;
  if (a->kind != b->kind || ++walked > kLongestWalk) return bareAbstract();
  if (a->is(AbstractKind::Function)) return joinedFunctions(a, b);
  if (!a->is(AbstractKind::Tuple)) return joinedTensors(a, b);
  if (a->items.size() != b->items.size()) return bareAbstract();
  return itemByItem(a, b,
                    [&](const AbstractRef& x, const AbstractRef& y) { return joinedWithin(x, y, walked); });
}

}  // namespace

AbstractRef joined(const AbstractRef& a, const AbstractRef& b) {
  size_t walked = 0;
  return joinedWithin(a, b, walked);
}

bool isAsStated(const Abstract& computed, const Abstract& stated, bool opaqueAgrees) {
  if (&computed == &stated && !stated.is(AbstractKind::Unknown)) return true;
  if (stated.isTensor()) {
    const bool vague = computed.hasRank() != stated.hasRank() || elementCount(stated.shape).has_value();
    return computed.isTensor() && computed.element == stated.element &&
           (vague && stated.hasRank() ? computed.shape == stated.shape
                                      : !shapesDiffer(computed.shape, stated.shape));
  }
  if (!stated.is(AbstractKind::Tuple)) return opaqueAgrees || !stated.is(AbstractKind::Unknown);
  return computed.is(AbstractKind::Tuple) &&
         std::ranges::equal(computed.items, stated.items, [&](const AbstractRef& x, const AbstractRef& y) {
           return isAsStated(*x, *y, opaqueAgrees);
         });
}

AbstractRef deferring(const AbstractRef& computed, const AbstractRef& stated) {
  if (computed->is(AbstractKind::Unknown)) return stated;
  if (stated->isTensor()) return isAsStated(*computed, *stated, true) ? computed : stated;
  if (!stated->is(AbstractKind::Tuple)) return computed;
  if (!computed->is(AbstractKind::Tuple) || computed->items.size() != stated->items.size()) return stated;
  return itemByItem(computed, stated, deferring);
}

}  // namespace irnav
