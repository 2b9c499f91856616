// Matching by printed order. Where graphs are themselves operations, a body is a list that passes edit in
// place, so what survives keeps its order. That tells look-alikes apart, of which lowered code is full.
// Elsewhere the order is the printer's own and these steps do nothing.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

bool keepsOrder(const View& view);

// Whether both stages keep their order, and both still have free items.
bool isEditedInPlace(const Pairing& pairing);

// Aligns the bodies of graphs with one name, and links the items that are unchanged. Does not spread.
void anchorUnchangedInOrder(Pairing& pairing);

// Aligns what is still free between two pairs, and links the items that fit.
void anchorBetweenPairs(Pairing& pairing);

}  // namespace irnav
