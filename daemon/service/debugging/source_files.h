// Finds the source files that a dump from another machine names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/frame.h"
#include "service/method.h"

namespace irnav {

constexpr Argument kSourceMap = {"map", Argument::Type::Strings,
                                 "THERE=HERE: where a source folder that the dump names is on this machine"};

class SourceFiles {
 public:
  // Takes the mappings from the request's `map`. Throws BadRequest for a malformed one.
  SourceFiles(const Request& request, const std::string& dumpPath);

  // A frame plus {indent, found, dump_path}, whose `path` is the local file if there is one. When that file
  // no longer has the quoted text at that line there is `edited`; if the text has only moved, `line` follows
  // it and `dump_line` is what the dump says.
  Value resolve(const Frame& frame);

 private:
  struct Candidate {
    std::string path;
    std::vector<std::string> lines;
    bool named = false;  // by the dump or by a mapping, not only by its last parts
  };
  const std::vector<Candidate>& candidatesFor(const std::string& path);

  std::vector<std::pair<std::string, std::string>> mappings_;
  std::vector<std::string> nearFolders_;
  std::map<std::string, std::vector<Candidate>> candidates_;
};

}  // namespace irnav
