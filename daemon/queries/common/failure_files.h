// Finds what a failed run left. The compiler writes its dump of a failure beside the dump folder and
// not into it, and often all that a person has is the log.
#pragma once

#include "model/error_log.h"
#include "queries/common/request.h"

namespace irnav {

// Where both are set, they are of the same failure.
struct FailureFiles {
  std::optional<OpenStage> stage;
  std::optional<ErrorLog> log = {};
  std::string logPath = {};
  bool stale = false;  // A later run has used the folder.
};

// `at` is the dump of a failure, a log, or any file or folder near one of those.
FailureFiles failureAt(Request& request, const Place& at);

}  // namespace irnav
