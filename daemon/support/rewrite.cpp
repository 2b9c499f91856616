#include "support/rewrite.h"

#include <algorithm>

namespace irnav {
namespace {

using Piece = Rewrite::Piece;

std::vector<uint32_t> lineStartsOf(std::string_view text) {
  std::vector<uint32_t> starts = {0};
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
    starts.push_back(static_cast<uint32_t>(end + 1));
  starts.push_back(static_cast<uint32_t>(text.size() + 1));
  return starts;
}

// A column past the end of its line stands for that end, and a line past the text for the text's.
uint32_t offsetIn(const std::vector<uint32_t>& starts, LineColumn place) {
  const size_t line = std::max(place.line, 1U);
  if (line >= starts.size()) return starts.back() - 1;
  return starts[line - 1] + std::min(std::max(place.column, 1U), starts[line] - starts[line - 1]) - 1;
}

LineColumn placeIn(const std::vector<uint32_t>& starts, uint32_t offset) {
  const auto after = std::upper_bound(starts.begin(), starts.end() - 1, offset);
  return {static_cast<uint32_t>(after - starts.begin()), offset - *(after - 1) + 1};
}

}  // namespace

void Rewrite::put(std::string_view text, std::string_view replaced) {
  if (text.empty()) return;
  const Piece piece = {static_cast<uint32_t>(text_.size()),
                       static_cast<uint32_t>(replaced.data() - original_.data())};
  if (pieces_.empty() || piece.original - pieces_.back().original != piece.made - pieces_.back().made)
    pieces_.push_back(piece);
  text_ += text;
}

LineColumn Origins::inOriginal(LineColumn made) const {
  uint32_t offset = offsetIn(madeLines_, made);
  for (size_t index = steps_.size(); index-- > 0;) {
    const std::vector<Piece>& step = steps_[index];
    const auto after = std::ranges::upper_bound(step, offset, {}, &Piece::made);
    if (after == step.begin()) continue;
    const Piece& piece = *(after - 1);
    // Text that was inserted stands where the next piece does.
    const bool isInserted = after != step.end() && after->original == piece.original;
    offset = piece.original + (isInserted ? 0 : offset - piece.made);
  }
  return placeIn(originalLines_, offset);
}

LineColumn Origins::inRewritten(LineColumn original) const {
  uint32_t offset = offsetIn(originalLines_, original);
  for (const std::vector<Piece>& step : steps_) {
    const auto after = std::ranges::upper_bound(step, offset, {}, &Piece::original);
    offset = after == step.begin() ? 0 : (after - 1)->made + (offset - (after - 1)->original);
    if (after != step.end()) offset = std::min(offset, after->made);
  }
  return placeIn(madeLines_, std::min(offset, madeLines_.back() - 1));
}

size_t Origins::memoryBytes() const {
  size_t bytes = (originalLines_.capacity() + madeLines_.capacity()) * sizeof(uint32_t);
  for (const std::vector<Piece>& step : steps_) bytes += step.capacity() * sizeof(Piece);
  return bytes;
}

void RewrittenText::apply(Rewrite rewrite) {
  if (!rewrite.changesText()) return;
  text_ = std::move(rewrite.text_);
  origins_.steps_.push_back(std::move(rewrite.pieces_));
}

std::pair<std::string, Origins> RewrittenText::finish() && {
  if (!isChanged()) text_ = original_;
  origins_.originalLines_ = lineStartsOf(original_);
  origins_.madeLines_ = lineStartsOf(text_);
  text_.shrink_to_fit();
  return {std::move(text_), std::move(origins_)};
}

}  // namespace irnav
