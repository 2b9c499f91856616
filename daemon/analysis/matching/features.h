// Features are what matching compares about one node. They are hashes of its traits, kept side by side for
// speed. A hash of 0 means that the dump does not say.
#pragma once

#include <vector>

#include "analysis/matching/matching.h"

namespace irnav {

struct Features {
  Hash op = 0;  // never 0: graphs and parameters have their role as operator
  Hash id = 0;
  Hash serial = 0;
  Hash gradientOf = 0;
  Hash label = 0;
  Hash scope = 0;
  Hash frame = 0;  // the innermost
  Hash stack = 0;
  Hash type = 0;
  Hash attributes = 0;
  Role role = Role::Compute;
  bool backward = false;
  bool rebuilt = false;  // Fusion made it anew, so it no longer says whether it is part of the backward pass.
  bool weight = false;
  bool ordering = false;
  bool elsewhere = false;  // another segment took it over

  // A node that does not compute only moves values about, which many unrelated nodes do alike.
  bool computes() const {
    return !elsewhere && (role == Role::Compute || role == Role::Conversion || role == Role::Collective);
  }
};

std::vector<Features> featuresOf(const Program& program, Kinship kinship);

constexpr bool agree(Hash a, Hash b) { return a != 0 && a == b; }
constexpr bool disagree(Hash a, Hash b) { return a != 0 && b != 0 && a != b; }

}  // namespace irnav
