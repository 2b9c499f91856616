#ifndef TREE_SITTER_MINDIR_H_
#define TREE_SITTER_MINDIR_H_

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TSLanguage TSLanguage;

// The grammar of MindSpore's text IR dumps, for ts_parser_set_language.
const TSLanguage* tree_sitter_mindir(void);

#ifdef __cplusplus
}
#endif

#endif  // TREE_SITTER_MINDIR_H_
