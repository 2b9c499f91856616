// A pass "seals" a call when it turns it into one operator that only names its graph, which is no longer
// printed. That is how a fused kernel ends up. The nodes of the graph are not gone: the operator does their
// work.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

// Whether the later stage has a sealed call of a graph that the earlier one prints.
bool sealsCalls(const Program& from, const Program& to);

// Links each call to its sealed form, if only one call on each side names that graph. The pairing must be one
// of printed views. It does not spread.
void anchorSealedCalls(Pairing& pairing);

// Links the free nodes of each sealed graph to the operators that now run it.
void attachSealedBodies(const Program& from, const Program& to, Ledger& ledger);

}  // namespace irnav
