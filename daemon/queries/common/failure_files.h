// Finds what a failed compilation left. The compiler writes its dump of a failure beside the dump folder and
// not into it, and often all that a person has is the log.
#pragma once

#include "model/error_log.h"
#include "queries/common/request.h"

namespace irnav {

// Where both are set, they are of the same failure.
struct FailureFiles {
  std::optional<OpenStage> stage;
  std::optional<ErrorLog> log = {};
};

// `at` is the dump of a failure, a log, or any file or folder near such a dump.
FailureFiles failureAt(Request& request, const Place& at);

}  // namespace irnav
