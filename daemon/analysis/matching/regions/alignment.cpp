#include "analysis/matching/regions/alignment.h"

#include <cmath>

#include "analysis/matching/regions/classes.h"

namespace irnav::regions {
namespace {

// Alignment is quadratic. Longer lists are cut where pairs keep their order, and failing that in the middle.
constexpr size_t kFewCells = 1 << 14;
constexpr size_t kMostCells = 1 << 19;
// A pair that beats all its rivals by this many points is linked, even if it is out of order.
constexpr int kClearLead = 12;

// Where each member starts, as a share of all the elements that the list computes.
std::vector<float> sharesAbove(const Side& side, Members members) {
  std::vector<float> shares;
  float sum = 0;
  for (const ItemId item : members) {
    shares.push_back(sum);
    sum += static_cast<float>(side[item].craft.elements);
  }
  for (float& share : shares) share /= sum;
  return shares;
}

// The two best values of a row or a column.
struct Lead {
  int best = 0;
  int second = 0;

  void add(int points) {
    second = std::max(second, std::min(points, best));
    best = std::max(best, points);
  }
  bool isClear(int points) const { return points == best && (second == 0 || best - second >= kClearLead); }
};

class Block {
 public:
  Block(Bonds& bonds, const Fit& fit, Likeness likeness, Members from, Members to)
      : bonds_(bonds),
        likeness_(likeness),
        from_(from),
        to_(to),
        rowOf_(to.size(), kNone),
        rows_(from.size()),
        columns_(to.size()) {
    points_.reserve(from.size() * to.size());
    for (size_t row = 0; row < from.size(); ++row) {
      for (size_t column = 0; column < to.size(); ++column) {
        points_.push_back(fit.of(from[row], to[column]));
        rows_[row].add(points_.back());
        columns_[column].add(points_.back());
      }
    }
  }

  void run() {
    constexpr int kMostSeries = 3;
    for (size_t row = 0; row < from_.size(); ++row) {
      for (size_t column = 0; column < to_.size() && rows_[row].best > 0; ++column) {
        const int own = points(row, column);
        if (own > 0 && rows_[row].isClear(own) && columns_[column].isClear(own)) choose(row, column);
      }
    }
    // Operations that were moved together form a further series.
    for (int series = 0; series < kMostSeries && chooseInOrder(); ++series) {
    }
    const std::vector<uint32_t> rows = likeness_ == Likeness::Unchanged ? rowOf_ : withFurtherParts();
    for (size_t column = 0; column < to_.size(); ++column) {
      if (rows[column] != kNone) link(rows[column], column);
    }
  }

 private:
  int points(size_t row, size_t column) const { return points_[row * to_.size() + column]; }

  void choose(size_t row, size_t column) {
    rowOf_[column] = static_cast<uint32_t>(row);
    rows_[row].best = -1;
  }
  bool isChosen(size_t row) const { return rows_[row].best < 0; }

  bool chooseInOrder() {
    std::vector<uint32_t> rows;
    std::vector<uint32_t> columns;
    for (uint32_t row = 0; row < from_.size(); ++row) {
      if (rows_[row].best > 0) rows.push_back(row);
    }
    for (uint32_t column = 0; column < to_.size(); ++column) {
      if (rowOf_[column] == kNone && columns_[column].best > 0) columns.push_back(column);
    }
    if (rows.empty() || columns.empty()) return false;
    const std::vector<float> before = sharesAbove(bonds_.side(kEarlier), from_);
    const std::vector<float> after = sharesAbove(bonds_.side(kLater), to_);
    // The square lets one good pair outweigh two poor ones. Among equals, the nearest share is taken.
    const auto gain = [&](size_t row, size_t column) -> int64_t {
      const int64_t own = points(rows[row], columns[column]);
      const auto distance = static_cast<int64_t>(255 * std::abs(before[rows[row]] - after[columns[column]]));
      return own == 0 ? 0 : own * (own + 32) * 16 - distance;
    };
    const size_t width = columns.size() + 1;
    std::vector<int64_t> best((rows.size() + 1) * width);  // for the rest of both lists
    for (size_t row = rows.size(); row-- > 0;) {
      for (size_t column = columns.size(); column-- > 0;) {
        const size_t cell = row * width + column;
        best[cell] =
            std::max({best[cell + 1], best[cell + width], best[cell + width + 1] + gain(row, column)});
      }
    }
    for (size_t row = 0, column = 0; row < rows.size() && column < columns.size();) {
      const size_t cell = row * width + column;
      if (const int64_t own = gain(row, column); own > 0 && best[cell] == best[cell + width + 1] + own) {
        choose(rows[row++], columns[column++]);
      } else if (best[cell] == best[cell + 1]) {
        ++column;
      } else {
        ++row;
      }
    }
    return best[0] > 0;
  }

  // It is doubtful if an earlier operation that found nothing fits as well, unless that is its duplicate.
  bool isSure(size_t row, size_t column) const {
    if (columns_[column].second < points(row, column) || bonds_.from(from_[row]).is(Craft::Kind::Supplies))
      return true;
    const auto operands = bonds_.side(kEarlier).operands(from_[row]);
    for (size_t rival = 0; rival < from_.size(); ++rival) {
      if (!isChosen(rival) && points(rival, column) >= points(row, column) &&
          !std::ranges::equal(operands, bonds_.side(kEarlier).operands(from_[rival]))) {
        return false;
      }
    }
    return true;
  }

  void link(size_t row, size_t column) {
    const Item& before = bonds_.from(from_[row]);
    const Item& after = bonds_.to(to_[column]);
    Rule rule = likeness_ == Likeness::Job ? Rule::SameJob : Rule::SameFlow;
    if (before.place != 0 && before.place == after.place) rule = Rule::SameLocation;
    bonds_.link(from_[row], to_[column], before.op == after.op ? Rule::BetweenPairs : rule,
                rowOf_[column] == kNone || isSure(row, column));
  }

  // Whether `column` may be one more of the parts of which `first` is one.
  int pointsAsPart(size_t first, size_t column) const {
    if (first == kNone) return 0;
    const size_t row = rowOf_[first];
    const Item& whole = bonds_.from(from_[row]);
    const Item& known = bonds_.to(to_[first]);
    const Item& part = bonds_.to(to_[column]);
    const bool isStore = whole.is(Craft::Kind::Moves) && !whole.hasResult && whole.op != part.op;
    if (part.op != known.op || part.type != known.type || part.is(Craft::Kind::Supplies) ||
        (!isStore && whole.craft.elements <= part.craft.elements)) {
      return 0;
    }
    const bool isCommon = isStore || part.craft.counts || part.is(Craft::Kind::Arranges);
    return isCommon && points(row, column) + kClearLead < points(row, first) ? 0 : points(row, column);
  }

  std::vector<uint32_t> withFurtherParts() const {
    std::vector<uint32_t> rows = rowOf_;
    std::vector<uint32_t> nextChosen(to_.size() + 1, kNone);
    for (size_t column = to_.size(); column-- > 0;)
      nextChosen[column] = rowOf_[column] == kNone ? nextChosen[column + 1] : static_cast<uint32_t>(column);
    size_t previous = kNone;
    for (size_t column = 0; column < to_.size(); ++column) {
      if (rowOf_[column] != kNone) {
        previous = column;
        continue;
      }
      const int above = pointsAsPart(previous, column);
      const int below = pointsAsPart(nextChosen[column], column);
      if (above > 0 || below > 0) rows[column] = rowOf_[above >= below ? previous : nextChosen[column]];
    }
    return rows;
  }

  Bonds& bonds_;
  Likeness likeness_;
  Members from_;
  Members to_;
  std::vector<int> points_;
  std::vector<uint32_t> rowOf_;  // by column
  std::vector<Lead> rows_;
  std::vector<Lead> columns_;
};

void alignLists(Bonds& bonds, const Fit& fit, Likeness likeness, Members from, Members to) {
  if (from.empty() || to.empty()) return;
  const size_t cells = from.size() * to.size();
  const auto above = [&](size_t side, Members members, uint32_t stretch) -> size_t {
    return std::ranges::partition_point(members,
                                        [&](ItemId item) { return fit.stretchOf(side, item) < stretch; }) -
           members.begin();
  };
  size_t row = 0;
  size_t column = 0;
  if (cells > kFewCells && fit.stretchOf(kEarlier, from.front()) != fit.stretchOf(kEarlier, from.back())) {
    const uint32_t stretch =
        std::max(fit.stretchOf(kEarlier, from[from.size() / 2]), fit.stretchOf(kEarlier, from.front()) + 1);
    row = above(kEarlier, from, stretch);
    column = above(kLater, to, stretch);
  } else if (cells > kMostCells && from.size() > 1) {
    row = from.size() / 2;
    column = to.size() / 2;
  } else {
    bonds.task().checkpoint();
    return Block(bonds, fit, likeness, from, to).run();
  }
  alignLists(bonds, fit, likeness, from.first(row), to.first(column));
  alignLists(bonds, fit, likeness, from.subspan(row), to.subspan(column));
}

}  // namespace

void alignFree(Bonds& bonds, Likeness likeness) {
  if (!bonds.hasFree(kEarlier) || !bonds.hasFree(kLater)) return;
  // Tensors and floats are few and distinct, so they go first, and anchor the index arithmetic between them.
  for (const bool withCommon : {false, true}) {
    const Fit fit(bonds, likeness);
    const auto keyOf = [&](size_t side, ItemId item) {
      const Item& own = bonds.side(side)[item];
      const bool isDistinct = (own.is(Craft::Kind::Works) || own.is(Craft::Kind::Moves)) && !own.craft.counts;
      // Integer tensors are lowered to single integers, and any kind to any other.
      const bool mayChange = side == kLater && likeness >= Likeness::Job;
      return withCommon || isDistinct || mayChange ? fit.keyOf(side, item) : 0;
    };
    forEachClass(bonds, keyOf, [&](Members from, Members to) { alignLists(bonds, fit, likeness, from, to); });
  }
}

}  // namespace irnav::regions
