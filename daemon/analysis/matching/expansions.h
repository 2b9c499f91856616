// Before it fuses, MindSpore "expands" an operator such as BiasAdd: it becomes a call of a fused kernel that
// is named after it and made of simpler operators. These have neither its id nor its source line.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

// Links each expanded operator to the node that now gives its result, then to the call and to the rest of the
// kernel. The pairing must be one of printed views.
void anchorExpansions(Pairing& pairing);

}  // namespace irnav
