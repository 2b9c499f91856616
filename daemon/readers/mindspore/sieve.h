// The first half of scanning: reads the file and drops the types and source frames under each statement,
// which are most of its bytes. What is left is small enough to hand to another core.
#pragma once

#include <string>
#include <vector>

#include "support/line_reader.h"

namespace irnav::mindspore {

// One line, or a run of type lines and comments of which only the start is kept.
struct SiftedLine {
  uint64_t offset = 0;
  uint64_t end = 0;  // of the last line in the run
  uint32_t number = 0;
  uint32_t lastNumber = 0;
  uint32_t length = 0;  // of the first line in the file
  uint32_t keptLength = 0;
  bool tooLong = false;
  bool breaksInTensor = false;  // said of the last line in the run
};

struct SiftedBatch {
  std::string text;  // what is kept of each line, end to end
  std::vector<SiftedLine> lines;
};

class Sieve {
 public:
  Sieve(const Source& stage, const Task& task) : lines_(stage, task) {}

  // Returns false with the last batch.
  bool fill(SiftedBatch& batch);

 private:
  LineReader lines_;
  bool inGraphs_ = false;  // above the first signature, any line may be part of an error message
  bool inOrder_ = false;
};

}  // namespace irnav::mindspore
