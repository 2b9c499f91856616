#pragma once

#include "model/details.h"
#include "model/dump.h"
#include "support/source.h"

namespace irnav::mindspore {

Details readDetails(const Source& stage, const Dump& dump, NodeId node);

}  // namespace irnav::mindspore
