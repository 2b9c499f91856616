// Makes the parser quick to compile for WebAssembly, as Zed does. scripts/generate-grammar has
// tree_sitter/parser.h include this file for that target alone.
//
// The generated lexer is one loop around some 2,000 states, and Clang's WebAssembly back end needs minutes
// for a loop of that size. This closes the lexer's function after a small loop, and makes the generated body
// a function without one, which takes a single step.
#ifndef IRNAV_LEXER_STEPS_H_
#define IRNAV_LEXER_STEPS_H_

__attribute__((noinline)) static bool lex_step(TSLexer* lexer, TSStateId state, bool result, int* next);

#undef START_LEXER
#define START_LEXER()                                                             \
  bool accepted = false;                                                          \
  for (int next = state; next >= 0;) {                                            \
    accepted = lex_step(lexer, (TSStateId)next, accepted, &next);                 \
  }                                                                               \
  return accepted;                                                                \
  }                                                                               \
  static bool lex_step(TSLexer* lexer, TSStateId state, bool result, int* next) { \
    bool skip = false;                                                            \
    UNUSED bool eof = false;                                                      \
    const int32_t lookahead = lexer->lookahead;                                   \
    *next = -1;                                                                   \
    if (false) {                                                                  \
    next_state:                                                                   \
      lexer->advance(lexer, skip);                                                \
      *next = state;                                                              \
      return result;                                                              \
    }

#endif
