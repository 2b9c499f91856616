// Says what a person gave us instead of a dump, and what to do about it.
#pragma once

#include <string>

#include "service/folder_listing.h"

namespace irnav {

std::string whyFileIsNoDump(const std::string& path);
std::string whyFolderHasNoDumps(const std::string& path, const FolderListing& listing);

}  // namespace irnav
