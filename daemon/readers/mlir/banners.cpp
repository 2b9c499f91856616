#include "readers/mlir/banners.h"

#include "support/text.h"

namespace irnav::mlir {
namespace {

constexpr std::string_view kDumpWords = " IR Dump ";

std::string_view textBefore(std::string_view text, std::string_view end) {
  return text.substr(0, text.find(end));
}

// Releases write "CSE (cse)" or "CSEPass: cse", and the earliest only "CSE".
std::string_view passArgument(std::string_view text) {
  if (const size_t colon = text.find(": "); colon != std::string_view::npos && colon + 2 < text.size())
    return textBefore(text.substr(colon + 2), " ");
  if (const size_t open = text.rfind(" (");
      open != std::string_view::npos && text.ends_with(')') && open + 3 < text.size())
    return text.substr(open + 2, text.size() - open - 3);
  return textBefore(text, " Failed");
}

}  // namespace

bool isBanner(std::string_view line) {
  constexpr size_t kLongestOwner = 100;
  line = trimLeft(line);
  return line.starts_with(kEarlyBannerStart) ||
         (line.starts_with("// -----// ") && contains(line.substr(0, kLongestOwner), kDumpWords));
}

std::string Banner::stageName() const {
  return (before ? "before " : "") + pass + (symbol.empty() ? "" : " " + symbol) +
         (failed ? " (failed)" : "");
}

Banner readBanner(std::string_view line) {
  constexpr size_t kLongestName = 1024;
  Banner banner;
  line = trimLeft(line.substr(line.find(kDumpWords) + kDumpWords.size()));
  line = trimRight(textBefore(textBefore(line, " //-----"), " ***"));
  banner.before = consume(line, "Before ") || consume(line, "Before: ");
  if (!consume(line, "After ")) consume(line, "After: ");
  if (const size_t scope = line.rfind(" ('"); scope != std::string_view::npos) {
    if (const size_t at = line.find(" @", scope); at != std::string_view::npos)
      banner.symbol = textBefore(line.substr(at + 1, kLongestName), ")");
    line = line.substr(0, scope);
  }
  std::string name(textBefore(line, "{"));
  if (const size_t close = line.rfind('}'); close != std::string_view::npos && close > name.size())
    name += line.substr(close + 1);
  banner.failed = contains(name, " Failed");
  banner.pass = passArgument(name).substr(0, kLongestName);
  if (banner.pass.empty()) banner.pass = "pass";
  return banner;
}

}  // namespace irnav::mlir
