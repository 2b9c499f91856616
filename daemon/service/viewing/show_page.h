// The compact view as text: the rows of `show`, in aligned columns.
#pragma once

#include <string>

#include "service/page.h"
#include "support/value.h"

namespace irnav {

void renderRows(const Value& rows, const Value& arguments, Page& page);

// What a row adds to the first line of its statement: "Float32 (4, 84)  fc2-Dense  train.py:26".
std::string hintOf(const Value& row);

// Its two halves: "Float32 (4, 84)", and "fc2-Dense  train.py:26".
std::string typeHintOf(const Value& row);
std::string originHintOf(const Value& row);

}  // namespace irnav
