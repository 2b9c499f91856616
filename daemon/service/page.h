// An answer as people read it: lines of coloured text, each of which may lead somewhere.
// A method renders its result once, and the terminal and every editor show that.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/tokens.h"
#include "support/value.h"

namespace irnav {

class Page {
 public:
  struct Span {
    std::string text;
    TokenKind kind = TokenKind::Plain;
  };
  struct Line {
    std::vector<Span> spans;
    Value location;  // {path, line, column}, or null
    std::string text() const;
  };

  // Paths inside `baseFolder` are shown relative to it.
  explicit Page(std::string baseFolder = {}) : baseFolder_(std::move(baseFolder)) {}

  // Starts a line, which leads to `location` if that has a path.
  Page& line(const Value& location = {});

  // Appends to the line. Control characters and invalid UTF-8 are made harmless here, and only here.
  Page& add(std::string_view text, TokenKind kind = TokenKind::Plain);

  // Pads with spaces up to that terminal column (from 0), adding at least one.
  Page& padTo(size_t column);

  // Appends `path:line:column`, or as much as `location` has.
  Page& addPlace(const Value& location);

  // Appends a node as `%15 = MatMul  Float32 (4, 84)`.
  Page& addNode(const Value& node);

  std::string_view shortPath(std::string_view path) const;
  const std::vector<Line>& lines() const { return lines_; }
  std::string text() const;

 private:
  std::string baseFolder_;
  std::vector<Line> lines_;
};

// `path:line:column: text` for each, as compilers and grep print them.
void renderLocations(const Value& locations, Page& page);

// A result's `shape` as "(2, 8)", or "" if it is null.
std::string shapeText(const Value& shape);

}  // namespace irnav
