#pragma once

#include <string>
#include <string_view>

#include "model/dump.h"
#include "support/source.h"

namespace irnav::mindspore {

// Up to release 2.0, `ops.Concat(1)` is printed as `ClassType(I64(1))`. Only the list of nodes below the
// graph names the class. This gives that name, or nothing where the list leaves a doubt.
std::string classMadeBy(const Source& stage, const Dump& dump, NodeId node, std::string_view debugName,
                        size_t operands);

}  // namespace irnav::mindspore
