#pragma once

#include "service/stages/stage_pair.h"

namespace irnav {

// {from, to, summary, added, removed, changed}
Value diffValue(Request& request, const StagePair& stages);

// [from line, from column, to line, to column] for every link, one-to-one pairs first.
Value linkedLinesValue(const StagePair& stages);

}  // namespace irnav
