// The tokens that need to look ahead. The scanner keeps no state, so a reparse cannot drift.
//
// The three "end" tokens are empty. One is given for each bracket still open, which is how a
// statement that was cut short ends without an error and without touching the next one.

#include "tree_sitter/parser.h"

#include <string.h>

// In C a comparison is an int, and the entry points are declared only in parser.c.
// NOLINTBEGIN(readability-implicit-bool-conversion, misc-use-internal-linkage)

enum TokenType {
  LINE_END,
  STATEMENT_END,
  SIGNATURE_END,
  STRING,
  OPAQUE_TYPES,
  PATH,
  REST_OF_LINE,
  SCOPE_NAME,
  QUOTED_NODES
};

// Type lines of huge tuples can be half of a file. Nobody reads them, and their trees are enormous.
enum { LONGEST_PARSED_TYPE_LINE = 1000 };

enum { LINE_START_SIZE = 20 };

static void advance(TSLexer* lexer) { lexer->advance(lexer, false); }

static bool is_line_end(int32_t c) { return c == '\n' || c == '\r' || c == 0; }

static bool is_blank(int32_t c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }

static bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }

static bool starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Zed runs this scanner as WebAssembly, with little of the C library: there is no strspn.
static bool has_text(const char* text) {
  while (is_blank(*text)) text++;
  return *text != '\0';
}

// Moves past blank lines, indentation and an excerpt's line numbers.
static void advance_to_next_text(TSLexer* lexer) {
  while (!lexer->eof(lexer)) {
    const int32_t c = lexer->lookahead;
    if (!is_line_end(c) && !is_blank(c) && !is_digit(c)) return;
    advance(lexer);
  }
}

// Reads how the next line starts. Stops at a quote, which may be the one that closes a string.
static void read_next_line_start(TSLexer* lexer, char start[LINE_START_SIZE]) {
  advance_to_next_text(lexer);
  int length = 0;
  while (length < LINE_START_SIZE - 1 && !is_line_end(lexer->lookahead) && lexer->lookahead != '"') {
    start[length++] = (char)(lexer->lookahead > 0 && lexer->lookahead < 128 ? lexer->lookahead : '?');
    advance(lexer);
  }
  start[length] = '\0';
}

// Tensor rows, the rest of a string and wrapped attributes continue a node: all but a known start.
static bool next_line_continues_statement(TSLexer* lexer) {
  static const char* const starts[] = {
      "%", ":", "#", "Return", "return(", "Primitive", "subgraph ", "funcgraph ",
  };
  char start[LINE_START_SIZE];
  read_next_line_start(lexer, start);
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
    if (starts_with(start, starts[i])) return false;
  }
  if (start[0] == '}') return has_text(start + 1) || lexer->lookahead == '"';
  return start[0] != '\0' || !lexer->eof(lexer);
}

static bool next_line_continues_signature(TSLexer* lexer) {
  char start[LINE_START_SIZE];
  read_next_line_start(lexer, start);
  return starts_with(start, "%para") || start[0] == ',' || start[0] == ')';
}

static bool scan_end(TSLexer* lexer, const bool* valid) {
  lexer->mark_end(lexer);
  if (valid[LINE_END]) {
    lexer->result_symbol = LINE_END;
    return true;
  }
  if (valid[STATEMENT_END]) {
    lexer->result_symbol = STATEMENT_END;
    return !next_line_continues_statement(lexer);
  }
  lexer->result_symbol = SIGNATURE_END;
  return valid[SIGNATURE_END] && !next_line_continues_signature(lexer);
}

static bool can_follow_string(int32_t c) {
  return c == ',' || c == ')' || c == ']' || c == '}' || c == ':' || is_line_end(c);
}

// Quotes inside a string are not escaped. It ends at a quote that stands before a delimiter: the
// first that leaves the inner quotes paired, or else the very first, or else with the statement.
static bool scan_string(TSLexer* lexer) {
  bool has_end = false;
  bool in_inner_quotes = false;
  lexer->result_symbol = STRING;
  advance(lexer);
  for (;;) {
    if (is_line_end(lexer->lookahead)) {
      if (!has_end) lexer->mark_end(lexer);
      if (!next_line_continues_statement(lexer)) return true;
      continue;
    }
    const bool is_quote = lexer->lookahead == '"';
    advance(lexer);
    if (!is_quote) continue;
    if (can_follow_string(lexer->lookahead) && !(has_end && in_inner_quotes)) {
      lexer->mark_end(lexer);
      if (!in_inner_quotes) return true;
      has_end = true;
    }
    in_inner_quotes = !in_inner_quotes;
  }
}

// An apostrophe may also be part of a bare string, so this gives up rather than swallow a reference.
static bool scan_single_quoted(TSLexer* lexer) {
  bool in_inner_quotes = false;
  lexer->result_symbol = STRING;
  advance(lexer);
  while (!is_line_end(lexer->lookahead) && lexer->lookahead != '%' && lexer->lookahead != '$') {
    const bool is_quote = lexer->lookahead == '\'';
    advance(lexer);
    if (!is_quote) continue;
    if (!in_inner_quotes && can_follow_string(lexer->lookahead)) return true;
    in_inner_quotes = !in_inner_quotes;
  }
  return false;
}

static bool scan_rest_of_line(TSLexer* lexer) {
  while (!is_line_end(lexer->lookahead)) advance(lexer);
  lexer->result_symbol = REST_OF_LINE;
  return true;
}

// Only the first character is looked at, because the type may close within the next few.
static bool next_line_continues_type(TSLexer* lexer) {
  advance_to_next_text(lexer);
  const int32_t c = lexer->lookahead;
  return !lexer->eof(lexer) && c != '%' && c != ':' && c != '#' && c != '}' && c != 'R';
}

// Up to release 2.0 a tuple's type quotes the nodes that made it, and the rows of a constant tensor
// in such a node break the line. This reads types across those breaks, and returns their length. It
// stops at the end of the line or, if it starts inside a type, before the `>` that closes that type.
static size_t scan_types(TSLexer* lexer, bool starts_inside_type) {
  size_t open_types = starts_inside_type ? 1 : 0;
  for (size_t length = 0;; length++) {
    if (is_line_end(lexer->lookahead)) {
      lexer->mark_end(lexer);
      if (open_types == 0 || !next_line_continues_type(lexer)) return length;
    }
    if (lexer->lookahead == '<') open_types++;
    if (lexer->lookahead == '>' && open_types > 0) {
      open_types--;
      if (open_types == 0 && starts_inside_type) {
        lexer->mark_end(lexer);
        return length;
      }
    }
    advance(lexer);
  }
}

static bool scan_quoted_nodes(TSLexer* lexer) {
  for (const char* expected = "sequence_nodes="; *expected != '\0'; expected++) {
    if (lexer->lookahead != *expected) return false;
    advance(lexer);
  }
  lexer->result_symbol = QUOTED_NODES;
  scan_types(lexer, true);
  return true;
}

// A frame's path ends before the first `:12` or `(12`, though a folder may be called `copy (2)`.
static bool scan_path(TSLexer* lexer) {
  int32_t previous = 0;
  lexer->result_symbol = PATH;
  while (!is_line_end(lexer->lookahead)) {
    const int32_t c = lexer->lookahead;
    const bool may_end = previous != 0 && (c == ':' || (c == '(' && previous != ' '));
    if (may_end) lexer->mark_end(lexer);
    advance(lexer);
    if (may_end && is_digit(lexer->lookahead)) return true;
    previous = c;
  }
  lexer->mark_end(lexer);
  return true;
}

static bool is_scope_text(int32_t c) { return c != ')' && !is_blank(c) && !is_line_end(c); }

// The rest of the line, without the bracket that closes it.
static bool scan_scope_name(TSLexer* lexer) {
  bool found = false;
  lexer->result_symbol = SCOPE_NAME;
  while (!is_line_end(lexer->lookahead)) {
    const bool is_text = is_scope_text(lexer->lookahead);
    advance(lexer);
    if (is_text && !is_scope_text(lexer->lookahead)) lexer->mark_end(lexer);
    found |= is_text;
  }
  return found;
}

bool tree_sitter_mindir_external_scanner_scan(void* payload, TSLexer* lexer, const bool* valid) {
  (void)payload;
  while (is_blank(lexer->lookahead)) lexer->advance(lexer, true);
  if (is_line_end(lexer->lookahead)) return scan_end(lexer, valid);
  if (valid[PATH]) return scan_path(lexer);
  if (valid[SCOPE_NAME]) return scan_scope_name(lexer);
  if (valid[REST_OF_LINE]) return scan_rest_of_line(lexer);
  if (valid[STRING] && lexer->lookahead == '"') return scan_string(lexer);
  if (valid[STRING] && lexer->lookahead == '\'') return scan_single_quoted(lexer);
  if (valid[QUOTED_NODES]) return scan_quoted_nodes(lexer);
  lexer->result_symbol = OPAQUE_TYPES;
  return valid[OPAQUE_TYPES] && scan_types(lexer, false) > LONGEST_PARSED_TYPE_LINE;
}

void* tree_sitter_mindir_external_scanner_create(void) { return NULL; }

void tree_sitter_mindir_external_scanner_destroy(void* payload) { (void)payload; }

// NOLINTNEXTLINE(readability-non-const-parameter): tree-sitter fixes the signature.
unsigned tree_sitter_mindir_external_scanner_serialize(void* payload, char* buffer) {
  (void)payload;
  (void)buffer;
  return 0;
}

void tree_sitter_mindir_external_scanner_deserialize(void* payload, const char* buffer, unsigned length) {
  (void)payload;
  (void)buffer;
  (void)length;
}

// NOLINTEND(readability-implicit-bool-conversion, misc-use-internal-linkage)
