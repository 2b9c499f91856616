#include "readers/mindspore/colours.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "support/text.h"

extern "C" const TSLanguage* tree_sitter_mindir();  // NOLINT(readability-identifier-naming)

namespace irnav::mindspore {
namespace {

constexpr std::string_view kHighlights =
#include "mindir_highlights.inc"
    ;

template <auto Free, typename T>
auto owned(T* pointer) {
  return std::unique_ptr<T, decltype(Free)>(pointer, Free);
}

// The first prefix that fits wins. Punctuation has none, and keeps the colour around it.
TokenKind kindOfCapture(std::string_view name) {
  static constexpr auto kKinds = std::to_array<std::pair<std::string_view, TokenKind>>({
      {"variable.parameter", TokenKind::Parameter},
      {"variable", TokenKind::Variable},
      {"function", TokenKind::Function},
      {"keyword", TokenKind::Keyword},
      {"type", TokenKind::Type},
      {"number", TokenKind::Number},
      {"string.special.path", TokenKind::Path},
      {"string", TokenKind::String},
      {"boolean", TokenKind::Constant},
      {"constant", TokenKind::Constant},
      {"property", TokenKind::Property},
      {"attribute", TokenKind::Property},
      {"module", TokenKind::Namespace},
      {"comment.error", TokenKind::Error},
      {"comment", TokenKind::Comment},
      {"markup.heading", TokenKind::Heading},
  });
  for (const auto& [prefix, kind] : kKinds) {
    if (name.starts_with(prefix)) return kind;
  }
  return TokenKind::Plain;
}

struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t pattern = 0;
  TokenKind kind = TokenKind::Plain;
};

class Highlighter {
 public:
  Highlighter() : query_(compile(), ts_query_delete) {
    for (uint32_t id = 0; id < ts_query_capture_count(query_.get()); ++id) {
      uint32_t length = 0;
      const char* name = ts_query_capture_name_for_id(query_.get(), id, &length);
      kinds_.push_back(kindOfCapture({name, length}));
    }
  }

  std::vector<Span> spans(const TSTree& tree, std::string_view text) const {
    const auto cursor = owned<ts_query_cursor_delete>(ts_query_cursor_new());
    ts_query_cursor_exec(cursor.get(), query_.get(), ts_tree_root_node(&tree));
    std::vector<Span> spans;
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor.get(), &match);) {
      for (uint16_t i = 0; i < match.capture_count; ++i) {
        const TSQueryCapture& capture = match.captures[i];
        const Span span{ts_node_start_byte(capture.node), ts_node_end_byte(capture.node), match.pattern_index,
                        kinds_[capture.index]};
        if (span.kind == TokenKind::Plain) continue;
        if (accepts(span.pattern, text.substr(span.begin, span.end - span.begin))) spans.push_back(span);
      }
    }
    return spans;
  }

 private:
  static TSQuery* compile() {
    uint32_t offset = 0;
    TSQueryError error = TSQueryErrorNone;
    TSQuery* query = ts_query_new(tree_sitter_mindir(), kHighlights.data(),
                                  static_cast<uint32_t>(kHighlights.size()), &offset, &error);
    if (query == nullptr) throw std::logic_error("the highlight query does not fit the grammar");
    return query;
  }

  // The library leaves predicates to its caller. The query's only one is `(#any-of? @capture "text"...)`.
  bool accepts(uint32_t pattern, std::string_view captured) const {
    uint32_t count = 0;
    const TSQueryPredicateStep* steps = ts_query_predicates_for_pattern(query_.get(), pattern, &count);
    for (uint32_t i = 2; i < count && steps[i].type == TSQueryPredicateStepTypeString; ++i) {
      uint32_t length = 0;
      const char* value = ts_query_string_value_for_id(query_.get(), steps[i].value_id, &length);
      if (captured == std::string_view(value, length)) return true;
    }
    return count == 0;
  }

  std::unique_ptr<TSQuery, decltype(&ts_query_delete)> query_;
  std::vector<TokenKind> kinds_;  // by capture id
};

// A kind for each byte. Inner nodes are painted over outer ones, and later patterns over earlier ones.
std::vector<TokenKind> paint(std::vector<Span> spans, size_t size) {
  std::sort(spans.begin(), spans.end(), [](const Span& a, const Span& b) {
    return std::tie(a.begin, b.end, a.pattern) < std::tie(b.begin, a.end, b.pattern);
  });
  std::vector<TokenKind> kinds(size, TokenKind::Plain);
  for (const Span& span : spans) std::fill(kinds.begin() + span.begin, kinds.begin() + span.end, span.kind);
  return kinds;
}

std::vector<Token> tokensOf(std::string_view text, const std::vector<TokenKind>& kinds) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  uint32_t lineStart = 0;
  for (uint32_t begin = 0, end = 1; begin < text.size(); begin = end++) {
    if (text[begin] == '\n') {
      ++line;
      lineStart = end;
    }
    if (isBlank(text[begin]) || kinds[begin] == TokenKind::Plain) continue;
    while (end < text.size() && kinds[end] == kinds[begin] && text[end] != '\n') ++end;
    const auto length = static_cast<uint32_t>(trimRight(text.substr(begin, end - begin)).size());
    tokens.push_back({line, begin - lineStart + 1, length, kinds[begin]});
  }
  return tokens;
}

}  // namespace

std::vector<Token> colourTokens(std::string_view text) {
  if (text.empty()) return {};
  static const Highlighter kHighlighter;
  const auto parser = owned<ts_parser_delete>(ts_parser_new());
  ts_parser_set_language(parser.get(), tree_sitter_mindir());
  const auto tree = owned<ts_tree_delete>(
      ts_parser_parse_string(parser.get(), nullptr, text.data(), static_cast<uint32_t>(text.size())));
  return tokensOf(text, paint(kHighlighter.spans(*tree, text), text.size()));
}

}  // namespace irnav::mindspore
