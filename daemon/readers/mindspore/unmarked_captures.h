// Release 1.0 does not mark what a graph takes from an enclosing one: such a parameter is a bare `%para_x`,
// and such a node is always `%0`.
#pragma once

#include <span>
#include <utility>

#include "model/dump_builder.h"
#include "readers/mindspore/node_index.h"
#include "readers/mindspore/type_evidence.h"

namespace irnav::mindspore {

// Gives each use all parameters of its name in the graphs that lead to the user, by way of `graphUses`.
void linkUnmarkedParameters(DumpBuilder& builder, std::span<const std::pair<ReferenceId, Hash>> uses,
                            NodeIndex& parametersByName, std::span<const ReferenceId> graphUses);

// `uses` are those of `%0`, in text order. In a graph that is seen to capture a node, one stays linked only
// if it alone can be the use of the graph's own `%0`.
void unlinkDoubtfulZeros(DumpBuilder& builder, std::span<const ReferenceId> uses, TypeEvidence& types);

}  // namespace irnav::mindspore
