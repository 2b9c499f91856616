// What each line of a source file became and cost, for an editor to show beside it.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct AnnotationsArguments {
  Place at;
  Place run = {};
};

// A line includes all that it calls.
struct Annotation : Place {
  std::string text = {};
  std::vector<Shape> shapes = {};
  std::vector<std::string> ops = {};
  size_t kernels = 0;
  size_t backwardKernels = 0;
  std::optional<double> microseconds = {};
  double backwardMicroseconds = 0;
  double shareOfTime = 0;
  int64_t bytesAtPeak = 0;
  bool estimated = false;
  bool doubtful = false;
};

namespace query {
std::vector<Annotation> annotations(Request& request, const AnnotationsArguments& arguments);
}

}  // namespace irnav
