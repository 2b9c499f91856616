// Reading every stage of a folder, to count what is there or to list what was not understood.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct IndexSummary {
  size_t files = 0;
  uint64_t bytes = 0;
  size_t nodes = 0;
  std::vector<std::string> warnings = {};
};

struct CheckReport {
  size_t files = 0;
  Listing<Location> unparsed = {};
  Listing<Location> unresolved = {};
  std::vector<std::string> warnings = {};

  bool isNegative() const { return !unparsed.empty() || !unresolved.empty(); }
};

namespace query {
IndexSummary index(Request& request, const PlaceArguments& arguments);
CheckReport check(Request& request, const PlaceArguments& arguments);
}  // namespace query

}  // namespace irnav
