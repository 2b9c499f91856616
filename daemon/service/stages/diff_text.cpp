#include "service/stages/diff_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "service/stages/match_text.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kMostDetails = 3;
constexpr size_t kRowsForFolders = 40;

struct Row {
  char sign;
  const Value* node;
  const Value* details;
};

TokenKind colourOf(char sign) {
  if (sign == '~') return TokenKind::Changed;
  return sign == '+' ? TokenKind::Added : TokenKind::Removed;
}

void addStage(const Value& stage, Page& page) {
  page.add(page.shortPath(stage["path"].string()), TokenKind::Path);
  if (stage["line"].integer() > 1) page.add(fmt::format(":{}", stage["line"].integer()), TokenKind::Path);
}

void addSummary(const Value& summary, Page& page) {
  size_t width = kWidth;
  for (const std::string_view part : split(summary.string(), ',')) {
    const std::string_view count = trim(part);
    if (count.empty()) continue;
    if (width + count.size() > kWidth) {
      page.line();
      width = 0;
    }
    page.add(width > 0 ? "  " : "").add(count, colourOf(count.front()));
    width += count.size() + 2;
  }
}

// By scope, or by graph where there are none; in the order in which those first occur.
std::vector<std::pair<std::string, std::vector<Row>>> groupRows(const Value& diff) {
  std::vector<Row> rows;
  for (const Value& node : diff["removed"].items()) rows.push_back({'-', &node, nullptr});
  for (const Value& node : diff["added"].items()) rows.push_back({'+', &node, nullptr});
  for (const Value& change : diff["changed"].items())
    rows.push_back({'~', &change["to"], &change["details"]});
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::pair(a.sign != '-', (*a.node)["line"].integer()) <
           std::pair(b.sign != '-', (*b.node)["line"].integer());
  });
  std::vector<std::pair<std::string, std::vector<Row>>> groups;
  std::map<std::string, size_t> groupIndex;
  for (const Row& row : rows) {
    const Value& node = *row.node;
    std::string heading = node.has("scope") ? node["scope"].string() : "@" + node["graph"].string();
    if (heading == "@") heading = "top level";
    if (node["kind"].string() == "parameter") heading = "parameters";
    const auto [at, isNew] = groupIndex.try_emplace(heading, groups.size());
    if (isNew) groups.emplace_back(heading, std::vector<Row>());
    groups[at->second].second.push_back(row);
  }
  return groups;
}

void addRow(const Row& row, Page& page) {
  const Value& node = *row.node;
  page.line(node)
      .add(fmt::format("  {} {:>6}  ", row.sign, node["line"].integer()), colourOf(row.sign))
      .addNode(node);
  if (row.details == nullptr) return;
  const Value::List& details = row.details->items();
  for (size_t at = 0; at < std::min(details.size(), kMostDetails); ++at) {
    page.add(at == 0 ? "  " : "; ", TokenKind::Comment).add(details[at].string(), TokenKind::Comment);
  }
  if (details.size() > kMostDetails)
    page.add(fmt::format("; {} more", details.size() - kMostDetails), TokenKind::Comment);
}

void addStageDiff(const Value& diff, size_t mostRows, Page& page) {
  if (diff["summary"].string().empty()) {
    page.line().add("no difference");
    return;
  }
  addSummary(diff["summary"], page);
  addStage(diff["from"], page.line(diff["from"]).add("- ", TokenKind::Removed));
  addStage(diff["to"], page.line(diff["to"]).add("+ ", TokenKind::Added));
  size_t count = 0;
  for (const auto& [heading, rows] : groupRows(diff)) {
    if (count < mostRows) page.line().line().add(heading, TokenKind::Namespace);
    for (const Row& row : rows) {
      if (++count <= mostRows) addRow(row, page);
    }
  }
  if (count > mostRows) {
    page.line().add(fmt::format("  and {} more; diff these two files to see all", count - mostRows),
                    TokenKind::Comment);
  }
}

void addFolderDiff(const Value& diff, Page& page) {
  const auto differing =
      std::ranges::count_if(diff["stages"].items(), [](const Value& row) { return row["changed"].flag(); });
  const std::string paired = counted(diff["stages"].size(), "stage");
  page.line().add(differing == 0 ? "no difference in " + paired
                                 : fmt::format("{} of {} differ", differing, paired));
  for (const auto& [key, which] : {std::pair("only_from", "first"), std::pair("only_to", "second")}) {
    if (diff[key].size() == 0) continue;
    Value names;
    for (const Value& stage : diff[key].items()) names.push(stage["name"]);
    page.line(diff[key].at(0))
        .add(fmt::format("{} only in the {}: ", counted(names.size(), "stage"), which), TokenKind::Warning);
    page.add(shortened(joined(names, ", "), kWidth), TokenKind::Comment);
  }
  for (const auto& [key, title] :
       {std::pair("first_difference", "First difference"), std::pair("last", "Last stage")}) {
    if (!diff.has(key) || differing == 0) continue;
    if (&diff[key] != &diff["first_difference"] && diff[key]["to"] == diff["first_difference"]["to"])
      continue;
    page.line().line().add(fmt::format("{}: {}", title, diff[key]["name"].string()), TokenKind::Heading);
    addStageDiff(diff[key], kRowsForFolders, page);
  }
}

}  // namespace

void renderDiff(const Value& diff, const Value& /*arguments*/, Page& page) {
  if (diff.has("stages")) {
    addFolderDiff(diff, page);
  } else {
    addStageDiff(diff, SIZE_MAX, page);
  }
}

}  // namespace irnav
