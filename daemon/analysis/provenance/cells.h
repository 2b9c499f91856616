// Which Cell each activation runs in. A function runs in its caller's Cell, whatever its scope says.
//
// A Cell's own graph has the right scope, but a function compiled for eager code has no scopes at all, and a
// reused graph has those of one Cell. There the attribute that the call names decides, or the weights that
// the Cell reads.
#pragma once

#include <vector>

#include "analysis/provenance/execution.h"
#include "analysis/provenance/provenance.h"

namespace irnav {

struct CellNames {
  PathId path = kNone;   // kNone outside the user's top Cell, and where nothing tells it
  PathId scope = kNone;  // kNone outside every Cell
};

// By ActivationId.
std::vector<CellNames> cellsOf(const CluedProgram& program, const Execution& execution, OriginTable& table);

// For the path a.b.c and the end b.c, gives a. Nothing if the path does not end so.
std::optional<std::string_view> pathBefore(std::string_view path, std::string_view end);
// For the path a.b.c and the start a, gives b.c. Nothing if the path does not start so.
std::optional<std::string_view> pathAfter(std::string_view path, std::string_view start);
// The path of the Cell that holds the weight of this name.
std::string_view holderOf(std::string_view weight);

}  // namespace irnav
