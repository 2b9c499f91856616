#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace irnav::lsp {

std::string uriOf(std::string_view absolutePath);

// Nothing unless the URI names a file on this machine.
std::optional<std::string> pathOf(std::string_view uri);

}  // namespace irnav::lsp
