#pragma once

#include "readers/reader.h"

namespace irnav {

const Reader& mindsporeReader();

}  // namespace irnav
