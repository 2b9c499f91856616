// Goes through a folder without keeping its names, for folders that may hold a million.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace irnav {

// Calls `visit` with each name, in no order, until it returns false. Throws if the folder cannot be read.
void forEachEntry(const std::string& folder, const std::function<bool(std::string_view)>& visit);

}  // namespace irnav
