#pragma once

#include "model/source_clues.h"

namespace irnav::mindspore {

Clues readSourceClues(const Program& program);

}  // namespace irnav::mindspore
