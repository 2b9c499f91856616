// A dump shows one operation, and does not say what that stands in. This replays the dumps of a run on one
// tree of modules and functions, and finds for each the place whose contents it continues.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/folder.h"

namespace irnav::mlir {

struct Sighting {
  const Section* section = nullptr;
  bool isWhole = false;     // It is known to show the whole program.
  std::string_view folder;  // In a tree of files, this names the operations around it.
};

struct Placement {
  struct Place {
    Hash outer = 0;
    std::string name;  // @f, or @unit/builtin.module where the last part alone is ambiguous
  };
  Hash root = 0;
  std::vector<Hash> paths;  // one for each sighting
  std::unordered_map<Hash, Place> places;
};

Placement placeInTree(const std::vector<Sighting>& sightings, Hash root);

}  // namespace irnav::mlir
