// The steps that find pairs where no neighbour leads, in the order in which they are tried.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

// Items that are alone with their operator. Only for features whose operator stands for much more.
void anchorByOperator(Pairing& pairing);

// What the compiler itself says: ids, serials, and the names of the entry and its parameters. Does not
// spread.
void anchorByIdentity(Pairing& pairing);

// Items that are alone on both sides with their source line, or with their way of being computed.
void anchorByLikeness(Pairing& pairing);

// Free items that compute what a paired one does: they were merged into it, or copied from it.
void attachDuplicates(Pairing& pairing);

// The same among what is still free, with ever fewer features.
void anchorLeftovers(Pairing& pairing);

// Graphs that were renamed, by where their nodes went.
void anchorGraphsByContents(Pairing& pairing);

// Equally many indistinguishable items on both sides, in printed order. These links are not sure.
void anchorTwins(Pairing& pairing);

// Free items that share an id with a single item of the other side, or their source with a single earlier
// one.
void attachCopies(Pairing& pairing, Kinship kinship);

// Other operators in the same place, and the further parts of what was lowered or fused.
void findReplacements(Pairing& pairing);

}  // namespace irnav
