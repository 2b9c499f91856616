// Says what a person gave us instead of a dump, and what to do about it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workspace/folder_listing.h"

namespace irnav {

// An archive without compression holds the text of its dumps, so it must be turned down first.
bool isArchive(std::string_view head);

bool holdsArchive(const FolderListing& listing);

std::string whyFileIsNoDump(const std::string& path);
// A warning for each kind of file in which that reader's compiler shows a stage that cannot be read.
std::vector<std::string> unreadStages(const FolderListing& listing, const Reader& reader);

std::string whyFolderHasNoDumps(const std::string& path, const FolderListing& listing);

// One warning for each file that is named like the folder's stages but holds none, since its pass would
// otherwise seem idle and the next one would get the blame.
std::vector<std::string> lostStages(const FolderListing& listing, const Folder& folder);

}  // namespace irnav
