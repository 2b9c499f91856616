#include <stdio.h>
#include <string.h>
#include <tree_sitter/api.h>
#include <tree_sitter/tree-sitter-mindir.h>

int main(void) {
  const char* text = "%1(y) = ReLU(%0)\n";
  TSParser* parser = ts_parser_new();
  if (!ts_parser_set_language(parser, tree_sitter_mindir())) {
    puts("this libtree-sitter refuses the grammar");
    return 1;
  }
  TSTree* tree = ts_parser_parse_string(parser, NULL, text, (uint32_t)strlen(text));
  const TSNode node = ts_node_child(ts_tree_root_node(tree), 0);
  const TSNode callee = ts_node_child_by_field_name(node, "callee", (uint32_t)strlen("callee"));
  const bool is_right =
      !ts_node_is_null(callee) && strcmp(text + ts_node_start_byte(callee), "ReLU(%0)\n") == 0;
  puts(is_right ? "the C binding parses a node" : "the callee is not ReLU");
  ts_tree_delete(tree);
  ts_parser_delete(parser);
  return is_right ? 0 : 1;
}
