#include "support/landmarks.h"

#include <algorithm>
#include <cstring>

#include "support/text.h"

namespace irnav {

std::optional<size_t> landmarkIn(std::string_view line, Landmarks landmarks, Landmark::Kind loosest) {
  std::optional<size_t> first;
  for (const Landmark& landmark : landmarks) {
    const size_t at = landmark.kind <= loosest ? line.find(landmark.text) : std::string_view::npos;
    if (at < first.value_or(line.size()) && contains(line.substr(at), landmark.laterInLine)) first = at;
  }
  return first;
}

std::string_view fromFirstLandmark(std::string_view text, Landmarks landmarks) {
  for (std::string_view rest = text; !rest.empty() && !landmarkIn(takeWholeLine(rest), landmarks);)
    text = rest;
  return text;
}

bool holdsTitle(std::string_view text, Landmarks landmarks) {
  return std::ranges::any_of(landmarks, [&](const Landmark& landmark) {
    return landmark.kind == Landmark::Kind::Title &&
           memmem(text.data(), text.size(), landmark.text.data(), landmark.text.size()) != nullptr;
  });
}

}  // namespace irnav
