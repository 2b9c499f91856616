#include "readers/mlir/aliases.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/limits.h"
#include "support/text.h"

namespace irnav::mlir {

void abbreviate(std::string& text) {
  constexpr size_t kLongestText = 1024;
  if (text.size() > kLongestText)
    text = fmt::format("{} (hash {:016x})", shortened(text, kLongestText / 4), hashOf(text));
}

NodeId Aliases::find(const Lexeme& alias) const {
  const Reference* reference = dump_.referenceAt(alias.line, alias.column);
  return reference == nullptr ? kNone : dump_.target(*reference);
}

Statement Aliases::definition(NodeId alias) {
  constexpr size_t kWindowBytes = 4096;
  const Node node = dump_.node(alias);
  const size_t length = std::min<size_t>(node.end - node.begin, limits::kStatementBytes);
  if (node.begin < windowBegin_ || node.begin + length > windowBegin_ + window_.size()) {
    windowBegin_ = node.begin;
    window_ = stage_.read(node.begin, std::max(length, kWindowBytes));
  }
  return Statement::ofText(std::string_view(window_).substr(node.begin - windowBegin_, length), node.line);
}

const std::string& Aliases::valueOf(NodeId alias) {
  // The name stands in while the value is written, which ends a definition that refers to itself.
  const auto [known, isNew] = values_.emplace(alias, dump_.name(alias).text());
  std::string& value = known->second;
  if (isNew && depth_ < limits::kNestingDepth) {
    ++depth_;
    const Statement statement = definition(alias);
    value = text(statement, kValueIndex, statement.size());
    --depth_;
  }
  return value;
}

void Aliases::write(const Statement& statement, size_t first, size_t last, std::string& text) {
  for (size_t index = first; index < std::min(last, statement.size()); ++index) {
    if (statement[index].spaced && !text.empty()) text += ' ';
    const NodeId alias = statement.is(index, Lexeme::Kind::Alias) ? find(statement[index]) : kNone;
    // The N of distinct[N] is counted afresh in each dump.
    if (statement.is(index - 1, '[') && statement.isWord(index - 2, "distinct")) continue;
    text += alias == kNone ? statement.text(index) : std::string_view(valueOf(alias));
    if (text.size() > limits::kLineBytes) abbreviate(text);
  }
}

std::string Aliases::text(const Statement& statement, size_t first, size_t last) {
  std::string text;
  write(statement, first, last, text);
  abbreviate(text);
  return text;
}

}  // namespace irnav::mlir
