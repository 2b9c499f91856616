// Where the name at a position is defined.
#pragma once

#include "queries/common/request.h"

namespace irnav::query {

Listing<Location> definition(Request& request, const PlaceArguments& arguments);

}  // namespace irnav::query
