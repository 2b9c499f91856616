// What stands around each free item, in terms that survive its rewriting: the linked items that it reads and
// feeds, and the jobs of its neighbours. Each is a small set of bits, so that two are compared in a few
// steps.
#pragma once

#include "analysis/matching/regions/bonds.h"

namespace irnav::regions {

// It looks either towards an item's inputs or towards its users.
struct Outlook {
  uint64_t near = 0;  // the linked items that only casts, slices and the like keep from it
  uint64_t far = 0;   // those that any free items keep from it
  uint64_t jobs = 0;  // the nearest operations that compute, load or store, and the values of constants

  void add(const Outlook& other) {
    near |= other.near;
    far |= other.far;
    jobs |= other.jobs;
  }
};

struct Surroundings {
  Outlook inputs;
  Outlook users;
  uint64_t held = 0;     // the linked items in its regions that were not outlined
  uint32_t stretch = 0;  // how many of the pairs that kept their order stand above it
};

std::array<std::vector<Surroundings>, 2> surroundingsOf(const Bonds& bonds);

}  // namespace irnav::regions
