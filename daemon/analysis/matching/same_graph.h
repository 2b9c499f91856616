// Shortcuts for two stages that show the same graph. There, structure alone is proof, whatever the ids say.
#pragma once

#include <vector>

#include "analysis/matching/view.h"

namespace irnav {

// Whether they have the same operators and operands in the same order. Most passes that touch a stage at all
// change only names, types or attributes.
bool samePositions(const Program& from, const Program& to, Kinship kinship);

// Gives each node a hash of what it is computed from and what is done with it, within its graph. It does not
// depend on numbers, debug names or the order of printing.
std::vector<Hash> structureOf(const View& printed);

}  // namespace irnav
