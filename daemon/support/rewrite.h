// A text that is made from another by leaving out and replacing parts, and the way back from a place in it to
// the place in the original.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irnav {

class Rewrite {
 public:
  // From `made` on, the new text continues as the original does from `original`.
  struct Piece {
    uint32_t made = 0;
    uint32_t original = 0;
  };

  explicit Rewrite(std::string_view original) : original_(original) { text_.reserve(original.size()); }

  // `part` and `replaced` are views of the original.
  void keep(std::string_view part) { put(part, part); }
  void put(std::string_view text, std::string_view replaced);

  bool changesText() const { return text_ != original_; }

 private:
  friend class RewrittenText;
  std::string_view original_;
  std::string text_;
  std::vector<Piece> pieces_;
};

// Lines and columns count from 1, and columns count bytes.
struct LineColumn {
  uint32_t line = 1;
  uint32_t column = 1;
};

class Origins {
 public:
  LineColumn inOriginal(LineColumn made) const;
  // What was left out leads to the text after it. This needs the parts to have kept their order.
  LineColumn inRewritten(LineColumn original) const;
  size_t memoryBytes() const;

 private:
  friend class RewrittenText;
  std::vector<std::vector<Rewrite::Piece>> steps_;
  // Where each line starts, and at last one byte past the end of the text.
  std::vector<uint32_t> originalLines_;
  std::vector<uint32_t> madeLines_;
};

// A text that goes through several rewrites. The original must outlive it.
class RewrittenText {
 public:
  explicit RewrittenText(std::string_view original) : original_(original) {}

  std::string_view text() const { return isChanged() ? text_ : original_; }
  bool isChanged() const { return !origins_.steps_.empty(); }
  void apply(Rewrite rewrite);

  std::pair<std::string, Origins> finish() &&;

 private:
  std::string_view original_;
  std::string text_;
  Origins origins_;
};

}  // namespace irnav
