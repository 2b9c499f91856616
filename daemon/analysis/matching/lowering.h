// A lowering replaces an operation by simpler ones, and gives them all the location of the one that it
// replaces. This step uses that, in formats whose bodies keep their order.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

// Links each free operation to its successor, which is the operation with the same location that takes its
// place. The operations that only feed the successor, or that stand in its body, are linked as further parts.
// The pairing must be one of printed views.
void attachByLocation(Pairing& pairing);

}  // namespace irnav
