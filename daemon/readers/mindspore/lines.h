// What one line of a dump is, judged by its start. Each function takes the line without its indentation.
#pragma once

#include <optional>
#include <string_view>

#include "support/text.h"

namespace irnav::mindspore {

// `%3(x) = `, `%3 : Type = ` or `%3 = `.
constexpr bool startsNode(std::string_view line) {
  if (!consume(line, "%")) return false;
  const size_t digits = countDigits(line);
  line.remove_prefix(digits);
  return digits > 0 && (line.starts_with('(') || line.starts_with(" =") || line.starts_with(" :"));
}

constexpr bool startsReturn(std::string_view line) {
  consume(line, "Primitive::");
  return (consume(line, "Return") || consume(line, "return")) &&
         (line.starts_with('(') || line.starts_with("{prim_type"));
}

constexpr bool startsSignature(std::string_view line) {
  return line.starts_with("subgraph @") || line.starts_with("funcgraph fg_") || line.starts_with("graph g_");
}

// Old releases print the scope in this form too.
constexpr bool startsTypeLine(std::string_view line) {
  return line.starts_with(": (") || line.starts_with(":(") || line.starts_with(": full_name_with_scope:");
}

// The type of a tuple can quote the node that made it. A tensor among that node's operands then breaks the
// line.
constexpr bool breaksInTensor(std::string_view line) {
  return !line.ends_with(')') && (line.ends_with("value=") || startsTypeLine(line));
}

// Whether the line can be a row of such a tensor. Empty lines separate the matrices of a larger one.
constexpr bool isTensorRow(std::string_view line) {
  return line.empty() || isDigit(line[0]) || line[0] == '[' || line[0] == '.' || line.starts_with("True") ||
         line.starts_with("False") || (line[0] == '-' && countDigits(line.substr(1)) > 0);
}

constexpr bool startsOrder(std::string_view line) {
  return line.starts_with("# Order:") || line.starts_with("# order:");
}

// Whether a line ends the head of a statement: its name, callee, operands and attributes. A string in the
// head can put `#` at the start of a line, but so does an excerpt that has lost its indentation.
constexpr bool endsHead(std::string_view line, bool lineIsIndented, bool headIsIndented) {
  return startsTypeLine(line) || (line.starts_with('#') && (lineIsIndented || !headIsIndented));
}

// The depth in `#------------------------> 8`.
std::optional<uint32_t> arrowDepth(std::string_view line);

// The name, without `@`, in `# IR entry: @name`.
std::optional<std::string_view> entryName(std::string_view line);

// The name in `# [No.3] 3_construct.702`.
std::optional<std::string_view> numberedGraphName(std::string_view line);

// The count in `# Total subgraphs: 216`.
std::optional<int64_t> announcedGraphCount(std::string_view line);

// A graph's `key: value` or `key : value`.
bool isAttributeLine(std::string_view line);

constexpr bool startsFailureText(std::string_view line) {
  return line.starts_with("# The following shows the last analyze fail") ||
         line.starts_with("- Caught exception:");
}

// The banner of a file that MindSpore writes when a pass has closed a cycle.
constexpr bool startsCycleReport(std::string_view line) { return line.starts_with("# Graph cycle exists"); }

}  // namespace irnav::mindspore
