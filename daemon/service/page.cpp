#include "service/page.h"

#include <fmt/format.h>

#include "model/shape.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {

std::string Page::Line::text() const {
  std::string joined;
  for (const Span& span : spans) joined += span.text;
  return joined;
}

Page& Page::line(const Value& location) {
  Line& added = lines_.emplace_back();
  if (!location.has("path")) return *this;
  for (const char* key : {"path", "line", "column"}) {
    if (location.has(key)) added.location.set(key, location[key]);
  }
  return *this;
}

Page& Page::add(std::string_view text, TokenKind kind) {
  if (lines_.empty()) line();
  if (!text.empty()) lines_.back().spans.push_back({printable(text), kind});
  return *this;
}

Page& Page::padTo(size_t column) {
  const size_t width = lines_.empty() ? 0 : displayWidth(lines_.back().text());
  return add(std::string(width < column ? column - width : 1, ' '));
}

Page& Page::addPlace(const Value& location) {
  std::string place(shortPath(location["path"].string()));
  for (const char* key : {"line", "column"}) {
    if (location[key].integer() > 0) place += fmt::format(":{}", location[key].integer());
  }
  return add(place, TokenKind::Path);
}

Page& Page::addNode(const Value& node) {
  const std::string& name = node["name"].string();
  const std::string& op = node["op"].string();
  TokenKind nameKind = node["kind"].string() == "parameter" ? TokenKind::Parameter : TokenKind::Variable;
  if (node["kind"].string() == "graph") nameKind = TokenKind::Function;
  add(name, nameKind).add(name.empty() || op.empty() ? "" : " = ").add(op, TokenKind::Function);
  if (node.has("callee")) add(" ").add(node["callee"].string(), TokenKind::Function);
  if (node.has("type")) add("  ").add(shortened(node["type"].string(), 60), TokenKind::Type);
  if (node.has("shape")) add(" ").add(shapeText(node["shape"]), TokenKind::Number);
  return *this;
}

std::string_view Page::shortPath(std::string_view path) const {
  return baseFolder_.empty() || baseFolder_ == "/" ? path : relativePath(path, baseFolder_);
}

std::string Page::text() const {
  std::string joined;
  for (const Line& each : lines_) joined += each.text() + "\n";
  return joined;
}

void renderLocations(const Value& locations, Page& page) {
  for (const Value& location : locations.items()) {
    page.line(location).addPlace(location).add(": ").add(location["text"].string());
  }
}

std::string shapeText(const Value& shape) {
  if (!shape.isList()) return {};
  Shape sizes;
  for (const Value& size : shape.items()) sizes.push_back(size.integer());
  return formatShape(sizes);
}

}  // namespace irnav
