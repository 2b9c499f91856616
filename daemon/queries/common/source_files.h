// Finds the source files that a dump from another machine names.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/frame.h"
#include "queries/common/answers.h"
#include "workspace/open_stage.h"

namespace irnav {

class SourceFiles {
 public:
  // Each item of `map` is THERE=HERE. A malformed one throws BadRequest.
  SourceFiles(const std::vector<std::string>& map, const OpenStage& stage);
  // For frames that a log quotes. Only `resolve` can be used.
  SourceFiles(const std::vector<std::string>& map, std::string_view logPath, std::span<const Frame> quoted);

  // The frame with the local file as its path, if there is one. If the quoted text has moved within that
  // file, the line follows it.
  FrameInfo resolve(const Frame& frame);

  // The frames of the node's first stack, or of all its stacks, innermost first. A fused kernel has no one
  // stack, so it gives all.
  Listing<FrameInfo> framesOf(NodeId node, bool allStacks);

 private:
  struct Candidate {
    std::string path;
    std::vector<std::string> lines;
    bool named = false;  // by the dump or by a mapping, not only by its last parts
  };
  const std::vector<Candidate>& candidatesFor(const std::string& path);
  bool quotesMostly(const std::string& path, const std::vector<std::string>& lines) const;

  const OpenStage* stage_ = nullptr;
  std::span<const Frame> quoted_;
  std::vector<std::pair<std::string, std::string>> mappings_;
  std::vector<std::string> nearFolders_;
  std::map<std::string, std::vector<Candidate>> candidates_;
};

// The innermost frame of the user's own code, else the innermost. There must be at least one.
const FrameInfo& nearestUserFrame(const std::vector<FrameInfo>& frames);

}  // namespace irnav
