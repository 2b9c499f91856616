// Prints every node of the dump on standard input, with its range.
#include <stdio.h>
#include <tree_sitter/api.h>

const TSLanguage* tree_sitter_mindir(void);

static void print(TSNode node) {
  printf("%s %u %u\n", ts_node_type(node), ts_node_start_byte(node), ts_node_end_byte(node));
  for (uint32_t i = 0; i < ts_node_child_count(node); ++i) print(ts_node_child(node, i));
}

int main(void) {
  static char text[1 << 22];
  const size_t size = fread(text, 1, sizeof text, stdin);
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_mindir());
  print(ts_tree_root_node(ts_parser_parse_string(parser, NULL, text, (uint32_t)size)));
  return 0;
}
