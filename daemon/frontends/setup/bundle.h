// The files that the program carries inside itself, so that a copy of it needs nothing else: the parser, the
// queries, each editor's files and an example. cmake/bundle.cmake lists them.
#pragma once

#include <string_view>
#include <vector>

namespace irnav {

struct BundledFile {
  std::string_view name;
  std::string_view content;
};

// The files at any depth under one of the bundle's top folders, with their names relative to it.
std::vector<BundledFile> bundledFiles(std::string_view folder);

}  // namespace irnav
