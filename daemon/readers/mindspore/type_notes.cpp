#include "readers/mindspore/type_notes.h"

#include <fmt/format.h>

#include <array>

#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr std::string_view kFractalZ =
    "convolution weights in tiles, (C1·H·W, N1, N0, C0): input and output channels are padded to whole "
    "tiles, "
    "usually of 16";

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kLayouts = {{
    {"NC1HWC0",
     "channels in blocks, (N, C1, H, W, C0): C0 is usually 16, and C1 = ⌈C / C0⌉, padded with zeros"},
    {"NDC1HWC0", "a volume with channels in blocks, (N, D, C1, H, W, C0): C1 = ⌈C / C0⌉, padded with zeros"},
    {"FracZ", kFractalZ},
    {"FRACTAL_Z", kFractalZ},
    {"FRACTAL_Z_3D", "3-D convolution weights in tiles, (D·C1·H·W, N1, N0, C0)"},
    {"FRACTAL_NZ",
     "an (M, N) matrix in tiles, usually of 16 × 16: (…, ⌈N / 16⌉, ⌈M / 16⌉, 16, 16), padded with zeros"},
    {"C1HWNCoC0", "depthwise convolution weights with channels in blocks, (C1, H, W, N, Co, C0)"},
    {"NHWC", "channels last, (N, H, W, C)"},
}};

// "2N" and "4N+1".
std::string describeDivisor(std::string_view text) {
  const size_t digits = countDigits(text);
  std::string_view rest = text.substr(digits);
  if (digits == 0 || !consume(rest, "N")) return {};
  if (rest.empty()) return fmt::format("a multiple of {}", text.substr(0, digits));
  return consume(rest, "+") ? fmt::format("{} more than a multiple of {}", rest, text.substr(0, digits)) : "";
}

// "[2,inf]|2N"
std::string describeBounds(std::string_view bounds) {
  std::vector<std::string> facts;
  for (std::string_view part : split(bounds, '|')) {
    const size_t comma = part.find(',');
    if (part.starts_with('[') && part.ends_with(']') && comma != std::string_view::npos) {
      const std::string_view low = trim(part.substr(1, comma - 1));
      const std::string_view high = trim(part.substr(comma + 1, part.size() - comma - 2));
      if (high != "inf" && low != "-inf") facts.push_back(fmt::format("from {} to {}", low, high));
      if (high == "inf" && low != "-inf") facts.push_back(fmt::format("at least {}", low));
      if (high != "inf" && low == "-inf") facts.push_back(fmt::format("at most {}", high));
    } else if (std::string divisor = describeDivisor(part); !divisor.empty()) {
      facts.push_back(std::move(divisor));
    }
  }
  return join(facts, " and ");
}

}  // namespace

void explainLayout(std::string_view format, std::vector<std::string>& notes) {
  for (const auto& [name, meaning] : kLayouts) {
    if (format == name) notes.push_back(fmt::format("{} is {}.", name, meaning));
  }
}

// Each symbol is written NAME<BOUNDS>.
void explainSymbols(std::string_view symbolicShape, std::vector<std::string>& notes) {
  std::string_view text = symbolicShape;
  for (size_t open = text.find('<'); open != std::string_view::npos; open = text.find('<')) {
    const size_t close = text.find('>', open);
    if (close == std::string_view::npos) return;
    size_t start = open;
    while (start > 0 && (isLetter(text[start - 1]) || isDigit(text[start - 1]))) --start;
    const std::string bounds = describeBounds(text.substr(open + 1, close - open - 1));
    if (start < open && !bounds.empty()) {
      notes.push_back(fmt::format("{} is a symbolic size: {}.", text.substr(start, open - start), bounds));
    }
    text.remove_prefix(close + 1);
  }
}

}  // namespace irnav::mindspore
