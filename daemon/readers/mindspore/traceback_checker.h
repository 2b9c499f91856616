// Accounts for the lines of an error's text. Its message is free text, but its headings, places and
// underlines have a form, and that shows whether the text was wrapped or lost its blanks.
#pragma once

#include <optional>
#include <string_view>

#include "model/dump.h"
#include "support/line_reader.h"

namespace irnav::mindspore {

class TracebackChecker {
 public:
  // It takes every line in turn, and reports only the first damage.
  std::optional<Problem> damageAt(const Line& line);

 private:
  std::optional<Problem> check(std::string_view text, uint32_t number);
  bool isMisplacedUnderline(std::string_view text) const;

  bool hasReported_ = false;
  bool afterRule_ = false;
  bool inCallStack_ = false;
  bool quoteIsAscii_ = false;
  uint32_t underlineLine_ = 0;
  size_t underlineIndent_ = 0;
};

}  // namespace irnav::mindspore
