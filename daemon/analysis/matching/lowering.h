// A lowering gives all that it makes the location of what it replaces. Only where bodies keep their order.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

// Links each free operation to the one with its location that takes its place, and then to that one's
// helpers. For printed views.
void attachByLocation(Pairing& pairing);

}  // namespace irnav
