// An anchor is a pair that is found without the help of a paired neighbour. These are the steps that find
// anchors, in the order in which they are tried. Unless it says otherwise, each spreads from what it finds.
#pragma once

#include "analysis/matching/pairing.h"

namespace irnav {

// Links the items that are alone with their operator. This is safe only after the operator of each item has
// been replaced by a hash of its place in the graph.
void anchorByOperator(Pairing& pairing);

// Links by what the compiler itself says: ids, serials, and the names of the entry and its parameters. It
// does not spread.
void anchorByIdentity(Pairing& pairing);

// Links the items that are alone on both sides with their source line, or with their way of being computed.
void anchorByLikeness(Pairing& pairing);

// Attaches the free items that compute what a paired one does. They were merged into it, or copied from it.
void attachDuplicates(Pairing& pairing);

// Links the items that are alone among the free ones, comparing fewer features in each round.
void anchorLeftovers(Pairing& pairing);

// Links graphs that were renamed, by where their nodes went.
void anchorGraphsByContents(Pairing& pairing);

// Twins are items that nothing tells apart. If both sides have equally many, this links them in printed
// order, and marks the links as not sure.
void anchorTwins(Pairing& pairing);

// Attaches the free items that share an id with a single item of the other side, or that share their source
// line with a single earlier item.
void attachCopies(Pairing& pairing, Kinship kinship);

// Links different operators that stand in the same place, and the further parts of what was lowered or fused.
void findReplacements(Pairing& pairing);

}  // namespace irnav
