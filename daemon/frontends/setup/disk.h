// Reads and replaces whole files in the user's folders. Each failure is an Error that names the path.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace irnav {

// Throws if something other than a regular file is there.
std::optional<std::string> readIfPresent(const std::string& path);

// Where a symbolic link points, as it is written. It is nothing for any other path.
std::optional<std::string> readLinkIfPresent(const std::string& path);

// These make the folders that the path lacks. A file that is reached through a link stays linked.
void replaceFile(const std::string& path, std::string_view content);
void replaceLink(const std::string& path, const std::string& target);

void copyWithPermissions(const std::string& from, const std::string& to);
void removeFile(const std::string& path);

}  // namespace irnav
