// A PyPTO dump to a skeleton. Names are those of PyPTO's own text dumps: an operation is called after the
// tensor that it writes, %12, and stands at that number in its "ooperands"; a raw tensor is @7.
// A tensor that nothing writes is a parameter. Any other tensor's entry is a declaration, which points at
// all its producers.
#pragma once

#include "model/dump.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::pypto {

Dump scan(const Source& stage, const Task& task);

}  // namespace irnav::pypto
