// Finds out which reader a file is for, and gives that reader the compiler's own text: a file that was pasted
// or captured is tidied first. A clean file pays only for a look at its head.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "readers/reader.h"
#include "support/rewrite.h"

namespace irnav {

struct FileRecord {
  std::string path;
  FileStamp stamp;
  bool settled = false;            // whether an equal stamp proves equal content
  const Reader* reader = nullptr;  // null when the file is no dump
  // Their offsets are into the tidied text, if there is one. Their lines are those of the file.
  std::vector<Section> sections;
  std::optional<Source> tidied = {};
  bool wasReadWhole = false;  // in search of what to tidy
  std::string caveat = {};    // what every answer from this file should warn of

  size_t memoryBytes() const;
};

// With `readsWhole`, the caller has met stray characters beyond the head.
FileRecord recognise(const Source& file, bool readsWhole, const Task& task);

// What a run printed, tidied. Source::fileLine gives the line in the file for a line of this text.
Source openLog(const std::string& path);

// Those of all formats.
Landmarks dumpLandmarks();

}  // namespace irnav
