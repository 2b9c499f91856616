#pragma once

#include "model/traits.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mindspore {

Traits readTraits(const Source& stage, const Dump& dump, const Task& task);

}  // namespace irnav::mindspore
