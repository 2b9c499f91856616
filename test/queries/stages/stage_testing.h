#pragma once

#include <string>
#include <vector>

#include "testing/testing.h"

namespace irnav::testing {

using Strings = std::vector<std::string>;

// Like Fixture, with less to write: a file that names no graph becomes the body of `@net(x, y, w)`, and a
// line's tail ` :: Float32 2,8 :: 12` becomes its type line and its source line.
class Stages : public Fixture {
 public:
  explicit Stages(std::string_view text) : Fixture(expand(text)) {}

  Value follow(const std::string& marker, std::string_view file) const;
  static std::string expand(std::string_view text);
};

Strings column(const Value& list, std::string_view key);
Strings strings(const Value& list);
Strings filesOf(const Value& locations);
Value follow(const std::string& from, int line, const std::string& to);
Value diff(const std::string& from, const std::string& to);

}  // namespace irnav::testing
