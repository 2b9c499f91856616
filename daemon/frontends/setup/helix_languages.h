// Adds irnav to the text of a Helix languages.toml. The file is the user's, with their comments and layout,
// so it is never printed anew from a parsed tree: our entries live between two marker lines, and an entry of
// the user's own wins over ours.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irnav {

struct HelixLanguages {
  std::string text;
  std::vector<std::string> changes;  // each a phrase, such as "added the language mindir"
  std::vector<std::string> kept;     // the user's entries that stand in for ours
};

// `command` is how Helix should start this program. Throws an Error that names `path` if `text` is not TOML,
// or would not be with our entries.
HelixLanguages withIrnav(std::string_view text, const std::string& path, std::string_view command);

// Takes out irnav's block, and with it the server's name from the user's own entries.
std::string withoutIrnav(std::string_view text, const std::string& path);

}  // namespace irnav
