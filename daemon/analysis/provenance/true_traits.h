// A stage's traits as they would be if the dump printed the truth. Search, the scope tree and pictures read
// traits, so this gives them all the one answer.
#pragma once

#include "analysis/provenance/provenance.h"

namespace irnav {

// Each node has one stack for each of its origins. The result shares the atoms of `printed`, which must
// outlive it.
Traits withTrueStacks(const Traits& printed, const Provenance& provenance);

// Also gives each node the scope of the Cell that it really is in.
Traits withTrueScopes(const Traits& printed, const Provenance& provenance);

}  // namespace irnav
