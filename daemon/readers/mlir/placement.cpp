#include "readers/mlir/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "model/nesting.h"
#include "support/paths.h"

namespace irnav::mlir {
namespace {

constexpr size_t kUnitsCompared = 32;
// Beyond this many namesakes, only those near the last one's place are compared.
constexpr size_t kMostNamesakes = 256;

Hash keyOfUnit(const Unit& unit) { return nestingKey(unit.op, unit.symbol); }

bool isBuiltinModule(const Section& section) {
  return !section.units.empty() && section.units[0].op == "builtin.module";
}

// The paths of the units, each with its ordinal, if the first stands at `path`.
std::vector<std::pair<Hash, uint32_t>> pathsOfUnits(std::span<const Unit> units, Hash path) {
  std::vector<std::pair<Hash, uint32_t>> paths = {{path, 0}};
  std::unordered_map<Hash, uint32_t> siblings;
  for (const Unit& unit : units.subspan(std::min<size_t>(units.size(), 1))) {
    const Hash outer = paths[unit.parent].first;
    const uint32_t ordinal = siblings[mix(outer, keyOfUnit(unit))]++;
    paths.emplace_back(pathInside(outer, keyOfUnit(unit), ordinal), ordinal);
  }
  return paths;
}

// Whether `whole` shows the operation of `part` inside another, going by its name and that of its first
// member.
bool showsInside(const Section& whole, const Section& part) {
  const auto isLike = [](const Unit& a, const Unit& b) { return a.op == b.op && a.symbol == b.symbol; };
  if (whole.units.size() < 2) return false;
  return std::ranges::any_of(std::span(whole.units).subspan(1), [&](const Unit& unit) {
    if (!part.units[0].symbol.empty()) return isLike(unit, part.units[0]);
    return part.units.size() > 1 && unit.parent > 0 && isLike(whole.units[unit.parent], part.units[0]) &&
           keyOfUnit(unit) == keyOfUnit(part.units[1]);
  });
}

class Placer {
 public:
  Placer(const std::vector<Sighting>& sightings, Hash root) : sightings_(sightings) {
    placement_.root = root;
    placement_.paths.resize(sightings.size());
    spots_[root].isAlive = true;
    marksOutermost_ =
        std::ranges::any_of(sightings, [](const Sighting& each) { return each.section->looksOutermost; }) &&
        std::ranges::none_of(sightings, [](const Sighting& each) {
          return each.section->looksOutermost && !isBuiltinModule(*each.section);
        });
  }

  Placement run() && {
    plantFirstWhole();
    for (size_t at = 0; at < sightings_.size(); ++at) {
      const Section& section = *sightings_[at].section;
      if (const Hash path = choose(at); path != 0) {
        settle(at, path);
        show(section, path);
      } else {
        waiting_[keyOfUnit(section.units[0])].push_back(at);
      }
    }
    for (size_t at = 0; at < sightings_.size(); ++at) {
      if (placement_.paths[at] == 0) settle(at, placeUnderRoot(at));
    }
    for (const auto& [path, spot] : spots_) placement_.places[path].outer = spot.outer;
    return std::move(placement_);
  }

 private:
  struct Spot {
    Hash outer = 0;
    const Unit* unit = nullptr;  // as it was last seen
    uint32_t ordinal = 0;
    bool isAlive = false;
    std::vector<Hash> inner;
    std::map<std::string_view, size_t> passesSeen;  // since an outer operation was last dumped
  };
  // Without threads, each of several namesakes goes through all its passes before the next one starts.
  struct Turns {
    std::vector<size_t> dumps;  // of one key, up to the next that shows the namesakes together
    size_t end = 0;
    size_t dumpsEach = 0;  // 0 unless they took turns
    std::map<std::string_view, size_t> passes;
  };

  // A log may start with parts of the program, so the tree starts as the first dump of the whole shows it.
  void plantFirstWhole() {
    constexpr size_t kDeepestModule = 16;
    const auto mayBeWhole = [&](const Sighting& each) {
      return each.isWhole ||
             (marksOutermost_ ? each.section->looksOutermost : isBuiltinModule(*each.section));
    };
    auto whole = std::ranges::find_if(sightings_, mayBeWhole);
    if (whole == sightings_.end() || whole->section->units.empty()) return;
    for (size_t depth = 0; depth < kDeepestModule && !marksOutermost_ && !whole->isWhole; ++depth) {
      const auto outer = std::ranges::find_if(
          sightings_, [&](const Sighting& each) { return showsInside(*each.section, *whole->section); });
      if (outer == sightings_.end()) break;
      whole = outer;
    }
    const bool isRoot = whole->isWhole || isBuiltinModule(*whole->section);
    show(*whole->section, isRoot ? placement_.root : placeUnderRoot(whole - sightings_.begin()));
  }

  Hash placeUnderRoot(size_t at) {
    const Unit& unit = sightings_[at].section->units[0];
    const Hash path = pathInside(placement_.root, keyOfUnit(unit), 0);
    // Only their folders tell namesakes apart whose modules were never dumped.
    const std::string_view folder = parentPath(sightings_[at].folder);
    const bool isFirst = foldersUnderRoot_.emplace(path, folder).first->second == folder;
    const Hash own = isFirst ? path : mix(path, hashOf(folder));
    revive(own, placement_.root, unit, 0);
    return own;
  }

  void revive(Hash path, Hash outer, const Unit& unit, uint32_t ordinal) {
    Spot& spot = spots_[path];
    if (spot.unit == nullptr) pathsByKey_[keyOfUnit(unit)].push_back(path);
    if (!spot.isAlive) spots_[outer].inner.push_back(path);
    spot.outer = outer;
    spot.unit = &unit;
    spot.ordinal = ordinal;
    spot.isAlive = true;
  }

  // Replaces the subtree at `path`.
  void show(const Section& section, Hash path) {
    if (section.units.empty()) return;
    for (std::vector<Hash> dying = std::exchange(spots_[path].inner, {}); !dying.empty();) {
      Spot& spot = spots_[dying.back()];
      dying.pop_back();
      dying.insert(dying.end(), spot.inner.begin(), spot.inner.end());
      spot.isAlive = false;
      spot.inner.clear();
      spot.passesSeen.clear();
    }
    spots_[path].unit = section.units.data();
    const auto paths = pathsOfUnits(section.units, path);
    for (size_t at = 1; at < paths.size(); ++at)
      revive(paths[at].first, paths[section.units[at].parent].first, section.units[at], paths[at].second);
    // A part may be dumped before any dump shows where the pass that made it has put it.
    for (size_t at = 1; at < paths.size() && !waiting_.empty(); ++at) {
      auto waiting = waiting_.extract(keyOfUnit(section.units[at]));
      if (!waiting) continue;
      for (const size_t early : waiting.mapped()) {
        if (const Hash found = choose(early); found != 0) settle(early, found);
      }
    }
  }

  std::vector<Hash> livingNamesakes(const Unit& unit) {
    const std::vector<Hash>& all = pathsByKey_[keyOfUnit(unit)];
    const size_t last = std::ranges::find(all, lastPaths_[keyOfUnit(unit)]) - all.begin();
    std::vector<Hash> living;
    size_t at =
        all.size() > kMostNamesakes && last < all.size() ? last - std::min(last, kMostNamesakes / 2) : 0;
    for (size_t left = all.size(); left > 0 && living.size() < kMostNamesakes; --left, ++at) {
      if (spots_[all[at % all.size()]].isAlive) living.push_back(all[at % all.size()]);
    }
    return living;
  }

  // How many of the section's members stand in the tree already, if the section stands at `path`.
  size_t membersKnown(const Section& section, Hash path) const {
    const auto units = std::span(section.units).first(std::min(section.units.size(), kUnitsCompared));
    return std::ranges::count_if(pathsOfUnits(units, path), [&](const auto& member) {
      const auto spot = spots_.find(member.first);
      return member.first != path && spot != spots_.end() && spot->second.isAlive;
    });
  }

  // The folders are named after the operations around the dump, as gpu_module_a/gpu_func_k is.
  size_t foldersFitting(std::string_view folder, Hash path) {
    size_t fitting = 0;
    for (; !folder.empty() && path != placement_.root;
         folder = parentPath(folder), path = spots_[path].outer) {
      const std::string& symbol = spots_[path].unit->symbol;
      fitting +=
          fileName(folder).ends_with(symbol.empty() ? "no-symbol-name" : "_" + symbol.substr(1)) ? 1 : 0;
    }
    return fitting;
  }

  const Turns& turnsAt(size_t first, size_t namesakes) {
    const Hash key = keyOfUnit(sightings_[first].section->units[0]);
    Turns& turns = turns_[key];
    if (first < turns.end && first >= turns.dumps[0]) return turns;
    turns = {};
    const auto hasKey = [&](const Unit& unit) { return keyOfUnit(unit) == key; };
    for (turns.end = first; turns.end < sightings_.size(); ++turns.end) {
      const Section& section = *sightings_[turns.end].section;
      if (turns.end > first && static_cast<size_t>(std::ranges::count_if(section.units, hasKey)) > 1) break;
      if (section.units.empty() || !hasKey(section.units[0])) continue;
      turns.dumps.push_back(turns.end);
      ++turns.passes[section.title];
    }
    const size_t each = turns.dumps.size() / namesakes;
    const auto title = [&](size_t at) {
      return std::string_view(sightings_[turns.dumps[at]].section->title);
    };
    bool tookTurns = turns.dumps.size() % namesakes == 0;
    for (size_t at = each; tookTurns && at < turns.dumps.size(); ++at)
      tookTurns = title(at) == title(at - each);
    turns.dumpsEach = tookTurns ? each : 0;
    return turns;
  }

  // It gives 0 if the tree has no place for the dump yet.
  Hash choose(size_t at) {
    const auto& [section, isWhole, folder] = sightings_[at];
    if (isWhole || section->units.empty() || (marksOutermost_ && section->looksOutermost))
      return placement_.root;
    const Unit& unit = section->units[0];
    const std::vector<Hash> namesakes = livingNamesakes(unit);
    const Hash best = namesakes.size() > 1 ? bestOf(namesakes, at) : namesakes.empty() ? 0 : namesakes[0];
    if (!isBuiltinModule(*section)) return best;

    const size_t atRoot = membersKnown(*section, placement_.root);
    const size_t inside = best == 0 ? 0 : membersKnown(*section, best);
    if (atRoot != inside) return atRoot > inside ? placement_.root : best;
    // The end of a log may have lost its empty lines.
    if (marksOutermost_ && at + 1 < sightings_.size() && (best != 0 || section->units.size() > 1))
      return best;
    return best != 0 && !unit.symbol.empty() ? best : placement_.root;
  }

  Hash bestOf(const std::vector<Hash>& namesakes, size_t at) {
    constexpr size_t kWholeSketch = 1000;
    const Section& section = *sightings_[at].section;
    const Turns& turns = turnsAt(at, namesakes.size());
    const size_t turn = std::ranges::lower_bound(turns.dumps, at) - turns.dumps.begin();
    const auto passes = turns.passes.find(section.title);
    const size_t timesEach = passes == turns.passes.end() ? 1 : (passes->second - 1) / namesakes.size() + 1;
    const auto fit = [&](const Hash& path) {
      Spot& spot = spots_[path];
      const auto place = static_cast<size_t>(&path - namesakes.data());
      const auto& sketch = section.units[0].sketch;
      const size_t alike = kWholeSketch * ((sketch & spot.unit->sketch).count() + 1) /
                           ((sketch | spot.unit->sketch).count() + 1);
      return std::tuple(foldersFitting(sightings_[at].folder, path), membersKnown(section, path),
                        turns.dumpsEach > 1 && turn / turns.dumpsEach == place,
                        spot.passesSeen[section.title] < timesEach, alike, ~place);
    };
    Hash best = 0;
    decltype(fit(best)) bestFit;
    for (const Hash& path : namesakes) {
      const auto own = fit(path);
      if (best == 0 || own > bestFit) std::tie(best, bestFit) = std::pair(path, own);
    }
    return best;
  }

  void settle(size_t at, Hash path) {
    placement_.paths[at] = path;
    if (path == placement_.root) return;
    Spot& spot = spots_[path];
    ++spot.passesSeen[sightings_[at].section->title];
    lastPaths_[keyOfUnit(*spot.unit)] = path;
    if (std::string& name = placement_.places[path].name; name.empty()) name = nameAt(path);
  }

  // The sigil stays, since a function may well be called main.
  std::string nameAt(Hash path) {
    const auto own = [&](const Spot& spot) {
      const std::string& name = spot.unit->symbol.empty() ? spot.unit->op : spot.unit->symbol;
      return spot.ordinal == 0 ? name : fmt::format("{} #{}", name, spot.ordinal + 1);
    };
    Hash known = path;
    while (known != placement_.root && livingNamesakes(*spots_[known].unit).size() > 1)
      known = spots_[known].outer;
    const bool standsAlone = known == path || known == placement_.root;
    return standsAlone ? own(spots_[path]) : own(spots_[known]) + "/" + own(spots_[path]);
  }

  const std::vector<Sighting>& sightings_;
  Placement placement_;
  bool marksOutermost_ = false;  // Section::looksOutermost can be trusted
  std::unordered_map<Hash, Spot> spots_;
  std::unordered_map<Hash, std::vector<Hash>> pathsByKey_;
  std::unordered_map<Hash, Hash> lastPaths_;               // by key
  std::unordered_map<Hash, std::vector<size_t>> waiting_;  // by key
  std::unordered_map<Hash, Turns> turns_;                  // by key
  std::unordered_map<Hash, std::string_view> foldersUnderRoot_;
};

}  // namespace

Placement placeInTree(const std::vector<Sighting>& sightings, Hash root) {
  return Placer(sightings, root).run();
}

}  // namespace irnav::mlir
