// What an editor draws on a dump without being asked.
#include <algorithm>
#include <array>

#include "frontends/lsp/features.h"
#include "queries/show.h"
#include "queries/tokens.h"
#include "support/text.h"
#include "text/answers.h"

namespace irnav::lsp {
namespace {

struct TokenType {
  TokenKind ours;
  std::string_view theirs;  // standard names, which every theme colours
};

constexpr auto kTokenTypes = std::to_array<TokenType>({
    {TokenKind::Variable, "variable"},
    {TokenKind::Parameter, "parameter"},
    {TokenKind::Function, "function"},
    {TokenKind::Keyword, "keyword"},
    {TokenKind::Type, "type"},
    {TokenKind::Number, "number"},
    {TokenKind::String, "string"},
    {TokenKind::Constant, "enumMember"},
    {TokenKind::Property, "property"},
    {TokenKind::Namespace, "namespace"},
    {TokenKind::Comment, "comment"},
});

ExcerptArguments excerptOf(const std::string& path, const Value& range) {
  const auto lineAt = [](const Value& position) {
    return static_cast<uint32_t>(std::clamp<int64_t>(position["line"].integer(), 0, INT32_MAX - 1) + 1);
  };
  const uint32_t first = lineAt(range["start"]);
  const uint32_t last = lineAt(range["end"]) - (range["end"]["character"].integer() == 0 ? 1 : 0);
  return {{path}, first, std::max(first, last)};
}

Value encodedTokens(Context& context, const std::string& path, const std::vector<Token>& tokens) {
  Value data = Value::list();
  int64_t lastLine = 1;
  uint32_t lastStart = 0;
  for (const Token& token : tokens) {
    const auto* type = std::ranges::find(kTokenTypes, token.kind, &TokenType::ours);
    if (type == kTokenTypes.end()) continue;
    const int64_t line = token.line;
    const int64_t column = token.column;
    const uint32_t start = context.character(path, line, column);
    const uint32_t end = context.character(path, line, column + token.length);
    data.push(line - lastLine).push(line == lastLine ? start - lastStart : start);
    data.push(end - start).push(type - kTokenTypes.begin()).push(0);
    lastLine = line;
    lastStart = start;
  }
  Value result;
  return std::move(result.set("data", std::move(data)));
}

}  // namespace

Listing<ShownRow> rowsAtOnce(Context& context, ShowArguments arguments, bool isAskedAgain) {
  // An editor that will not ask again is better served by a short wait, as that for a small dump is.
  constexpr uint64_t kSmallDump = 4 * limits::kMiB;
  arguments.quick = isAskedAgain || stampOf(arguments.at.path).value_or(FileStamp()).size > kSmallDump;
  Listing<ShownRow> rows = context.ask(query::show, arguments);
  if (const auto row = std::ranges::find(rows, true, &ShownRow::pending); row != rows.end())
    context.outbox.pending = Place{row->path, row->line};
  return rows;
}

Value inlayHints(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  const auto rows =
      rowsAtOnce(context, {excerptOf(path, parameters["range"]), 0, true}, context.editor.refreshesHints);
  Value hints = Value::list();
  for (size_t at = 0; at < rows.size(); ++at) {
    const ShownRow& row = rows[at];
    const bool sharesLine =
        (at + 1 < rows.size() && rows[at + 1].line == row.line) || (at > 0 && rows[at - 1].line == row.line);
    Value position = context.range(row)["end"];
    for (const auto& [text, column] : inlaysOf(row)) {
      if (column) {
        position = context.position(path, row.line, static_cast<int64_t>(*column));
      } else if (!sharesLine) {
        position = context.endOfLine(path, row.line);
      }
      hints.push(Value::map({{"position", position}, {"label", text}, {"paddingLeft", true}}));
    }
  }
  return hints;
}

Value tokenLegend() {
  Value types = Value::list();
  for (const TokenType& type : kTokenTypes) types.push(type.theirs);
  return Value::map({{"tokenTypes", types}, {"tokenModifiers", Value::list()}});
}

Value semanticTokens(Context& context, const Value& parameters) {
  const std::string path = context.document(parameters);
  return encodedTokens(context, path, context.ask(query::tokens, excerptOf(path, parameters["range"])));
}

Value allSemanticTokens(Context& context, const Value& parameters) {
  constexpr uint64_t kLargestFile = 4 * limits::kMiB;  // Beyond it, an editor is left to ask for ranges.
  const std::string path = context.document(parameters);
  if (stampOf(path).value_or(FileStamp()).size > kLargestFile) return {};
  std::vector<Token> tokens;
  for (uint32_t first = 1;;) {
    const auto part = context.ask(query::tokens, {{path}, first});
    tokens.insert(tokens.end(), part.begin(), part.end());
    if (part.omitted == 0 || part.back().line == first) return encodedTokens(context, path, tokens);
    // One answer holds only so many, so the next starts again with the line that was cut.
    first = part.back().line;
    while (!tokens.empty() && tokens.back().line == first) tokens.pop_back();
  }
}

}  // namespace irnav::lsp
