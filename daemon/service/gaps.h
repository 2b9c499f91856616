// An answer from a damaged or half-written stage goes only as far as its text, and must say so.
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "service/open_stage.h"

namespace irnav {

struct Request;

// The gaps in the stages that one request has read. Any of its threads may add to them.
class Gaps {
 public:
  void note(const OpenStage& stage);
  std::vector<std::string> warnings() const;  // one for each stage, and no more than a few

 private:
  mutable std::mutex mutex_;
  std::set<std::string> descriptions_;
};

// Where the reader last had to leave something out, and why. Empty for a whole stage.
std::string describeGap(const OpenStage& stage);

// For a stage that the request did not open itself.
void warnOfGap(const Request& request, const OpenStage& stage);

// Whether the text stops before the stage does, so that a node's absence means nothing.
bool isCutShort(const Dump& dump);

}  // namespace irnav
