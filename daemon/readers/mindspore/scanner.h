// Reads a dump line by line into its skeleton. Any line can end any construct, so damage stays where it is.
#pragma once

#include "model/dump.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::mindspore {

Dump scan(const Source& stage, const Task& task);

}  // namespace irnav::mindspore
