// The lines of the compiled program that a node came from.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct SourceArguments {
  Place at;
  std::vector<std::string> map = {};
  bool all = false;
};

namespace query {
Listing<FrameInfo> source(Request& request, const SourceArguments& arguments);
}

}  // namespace irnav
