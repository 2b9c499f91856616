#include "service/stages/match_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostDetails = 6;

TokenKind colourOf(const std::string& relation) {
  if (relation == "same") return TokenKind::Plain;
  if (relation == "new") return TokenKind::Added;
  if (relation == "gone") return TokenKind::Removed;
  return relation == "candidate" ? TokenKind::Warning : TokenKind::Changed;
}

void addDetails(const Value& match, size_t indent, Page& page) {
  const Value::List& details = match["details"].items();
  for (size_t at = 0; at < std::min(details.size(), kMostDetails); ++at) {
    page.line(match).padTo(indent).add(details[at].string());
  }
  if (details.size() > kMostDetails) {
    page.line(match).padTo(indent).add(fmt::format("and {} more", details.size() - kMostDetails),
                                       TokenKind::Comment);
  }
}

void addRelatives(const Value& nodes, std::string_view label, size_t indent, Page& page) {
  for (const Value& node : std::span(nodes.items()).first(std::min(nodes.size(), 2 * kMostDetails))) {
    page.line(node)
        .padTo(indent)
        .add(label, TokenKind::Comment)
        .add(" ")
        .addNode(node)
        .add("  ")
        .addPlace(node)
        .add(node.has("candidate") ? "  (not sure)" : "", TokenKind::Warning);
  }
  if (nodes.size() > 2 * kMostDetails) {
    page.line().padTo(indent).add(fmt::format("and {} more", nodes.size() - 2 * kMostDetails),
                                  TokenKind::Comment);
  }
}

}  // namespace

std::string joined(const Value& strings, std::string_view separator) {
  std::vector<std::string> parts;
  for (const Value& part : strings.items()) parts.push_back(part.string());
  return join(parts, separator);
}

void renderMatches(const Value& matches, const Value& /*arguments*/, Page& page) {
  for (const Value& match : matches.items()) {
    const std::string& relation = match["relation"].string();
    page.line(match).addPlace(match).add(": ").addNode(match).add("  ").add(relation, colourOf(relation));
    if (match.has("what")) page.add(": " + joined(match["what"], ", "), colourOf(relation));
    page.add(fmt::format("  ({})", match["evidence"].string()), TokenKind::Comment);
    if (matches.size() == 1) addDetails(match, 4, page);
  }
}

void renderHistory(const Value& rows, const Value& /*arguments*/, Page& page) {
  constexpr size_t kIndent = 10;
  for (const Value& row : rows.items()) {
    const std::string& relation = row["relation"].string();
    page.line(row).add(relation == "same" ? "last" : relation, colourOf(relation)).padTo(kIndent);
    page.addPlace(row).add(": ").addNode(row);
    if (relation != "same" && relation != "new" && relation != "changed") {
      page.add(fmt::format("  ({})", row["evidence"].string()), TokenKind::Comment);
    }
    addDetails(row, kIndent + 2, page);
    addRelatives(row["others"], "also", kIndent + 2, page);
    const bool isLast = &row == &rows.items().back();
    if (isLast) addRelatives(row["forward"], "gradient of", kIndent + 2, page);
    if (isLast) addRelatives(row["gradients"], "gradient", kIndent + 2, page);
  }
}

}  // namespace irnav
