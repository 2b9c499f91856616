// How two abstracts of one value compare and combine.
#pragma once

#include "model/abstract.h"

namespace irnav {

// What holds of both: for a value that is sometimes the one and sometimes the other. It is `a` itself, not a
// copy, where that covers both.
AbstractRef joined(const AbstractRef& a, const AbstractRef& b);

// Whether every tensor that the dump states is there, with that element and shape. Where the dump states
// something without a shape, such as a function, `opaqueAgrees` is the answer.
bool isAsStated(const Abstract& computed, const Abstract& stated, bool opaqueAgrees);

// The computed abstract, but with the dump's word where it is silent or contradicts the dump.
AbstractRef deferring(const AbstractRef& computed, const AbstractRef& stated);

}  // namespace irnav
