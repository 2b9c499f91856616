// What a launcher, a build server, a pager or a mail program puts before every line. There is no list of such
// programs: the prefix is whatever stands before a landmark, if the lines after it start the same way.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/landmarks.h"

namespace irnav {

class LinePrefix {
 public:
  // In a dump, a landmark in its proper place ends the search. A log may hold both kinds of lines.
  static std::optional<LinePrefix> ofDump(std::string_view text, Landmarks landmarks);
  static std::optional<LinePrefix> ofLog(std::string_view text, Landmarks landmarks);

  // The line itself, if it lacks the prefix.
  std::string_view strip(std::string_view line) const;

  // Where several processes wrote by turns: for each line of `text`, a number for its process. The process
  // that wrote the landmark has 0, and so have lines without the prefix. It is empty if only one wrote.
  std::vector<uint32_t> writersOf(std::string_view text) const;

 private:
  // A number, a word, or one other character.
  struct Field {
    std::string text;
    bool afterSpace = false;
  };

  explicit LinePrefix(std::string_view sample);
  static std::optional<LinePrefix> atMargin(std::string_view sample, std::string_view lines);
  static std::optional<LinePrefix> atAnyDepth(std::string_view sample, std::string_view lines,
                                              std::string_view text);

  bool fits(size_t field, std::string_view found) const;
  std::optional<std::string_view> afterFields(std::string_view line,
                                              std::vector<std::string_view>* values = nullptr) const;
  size_t countAmongFirst(size_t count, std::string_view lines, size_t& seen) const;
  std::vector<size_t> fieldsThatNameWriters(std::string_view text) const;

  std::vector<Field> fields_;
  size_t gap_ = 0;  // the blanks between the fields and the text
};

}  // namespace irnav
