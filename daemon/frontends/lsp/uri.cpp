#include "frontends/lsp/uri.h"

#include <fmt/format.h>

#include <charconv>

#include "support/paths.h"
#include "support/text.h"

namespace irnav::lsp {

std::string uriOf(std::string_view absolutePath) {
  std::string uri = "file://";
  for (const char byte : absolutePath) {
    if (isLetter(byte) || isDigit(byte) || contains("/-._~", {&byte, 1})) {
      uri += byte;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return uri;
}

std::optional<std::string> pathOf(std::string_view uri) {
  if (!consume(uri, "file:")) return std::nullopt;
  if (consume(uri, "//")) consume(uri, "localhost");
  if (!uri.starts_with('/')) return std::nullopt;
  std::string path;
  while (!uri.empty()) {
    auto byte = static_cast<unsigned char>(uri.front());
    unsigned char escaped = 0;
    const bool isEscape = byte == '%' && uri.size() >= 3 &&
                          std::from_chars(&uri[1], uri.data() + 3, escaped, 16).ptr == uri.data() + 3;
    if (isEscape) byte = escaped;
    if (byte == 0) return std::nullopt;
    path += static_cast<char>(byte);
    uri.remove_prefix(isEscape ? 3 : 1);
  }
  return absolutePath(path);
}

}  // namespace irnav::lsp
