// Lines vary in length, unless a window or a mail program has set one for them.
#pragma once

#include <string>

#include "support/source.h"

namespace irnav {

// A phrase that starts with "lines", or nothing. Less evidence is needed for a text that is known to be
// damaged.
std::string describeWrapping(const Source& text, bool isDamaged);

}  // namespace irnav
