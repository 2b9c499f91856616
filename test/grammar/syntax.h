// Just enough C++ around tree-sitter's C API for the grammar's tests and its fuzzer.
#pragma once

#include <tree_sitter/api.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

extern "C" const TSLanguage* tree_sitter_mindir();  // NOLINT(readability-identifier-naming)

namespace irnav::testing {

inline std::string_view typeOf(TSNode node) { return ts_node_is_null(node) ? "" : ts_node_type(node); }

inline TSNode fieldOf(TSNode node, std::string_view name) {
  return ts_node_child_by_field_name(node, name.data(), static_cast<uint32_t>(name.size()));
}

inline uint32_t lineOf(TSNode node) { return ts_node_start_point(node).row + 1; }

struct Edit {
  size_t offset = 0;
  size_t removed = 0;
  std::string inserted;
};

class Syntax {
 public:
  explicit Syntax(std::string text) : text_(std::move(text)) { parse(nullptr); }

  const std::string& text() const { return text_; }
  TSNode root() const { return ts_tree_root_node(tree_.get()); }
  bool hasError() const { return ts_node_has_error(root()); }  // ERROR or MISSING

  std::string_view textOf(TSNode node) const {
    const uint32_t begin = ts_node_start_byte(node);
    return std::string_view(text_).substr(begin, ts_node_end_byte(node) - begin);
  }

  // Calls `visit(node, parent)` for every node below the root, in text order.
  template <typename Visit>
  void walk(const Visit& visit) const {
    TSTreeCursor cursor = ts_tree_cursor_new(root());
    std::vector<TSNode> path{root()};
    while (!path.empty()) {
      if (!ts_tree_cursor_goto_first_child(&cursor)) {
        path.pop_back();
        while (!path.empty() && !ts_tree_cursor_goto_next_sibling(&cursor)) {
          ts_tree_cursor_goto_parent(&cursor);
          path.pop_back();
        }
        if (path.empty()) break;
      }
      const TSNode node = ts_tree_cursor_current_node(&cursor);
      visit(node, path.back());
      path.push_back(node);
    }
    ts_tree_cursor_delete(&cursor);
  }

  std::vector<TSNode> nodes(std::string_view type) const {
    std::vector<TSNode> found;
    walk([&](TSNode node, TSNode /*parent*/) {
      if (typeOf(node) == type) found.push_back(node);
    });
    return found;
  }

  // Every node with its parent and bytes: equal for two trees only if they are the same.
  std::string layout() const {
    std::string lines;
    walk([&](TSNode node, TSNode parent) {
      lines.append(typeOf(parent)).append(" ").append(typeOf(node));
      lines.append(" ").append(std::to_string(ts_node_start_byte(node)));
      lines.append("-").append(std::to_string(ts_node_end_byte(node))).append("\n");
    });
    return lines;
  }

  // Reparses incrementally.
  void apply(const Edit& edit) {
    const auto begin = static_cast<uint32_t>(edit.offset);
    const auto oldEnd = static_cast<uint32_t>(edit.offset + edit.removed);
    const auto newEnd = static_cast<uint32_t>(edit.offset + edit.inserted.size());
    TSInputEdit change{begin, oldEnd, newEnd, pointAt(begin), pointAt(oldEnd), {}};
    text_.replace(edit.offset, edit.removed, edit.inserted);
    change.new_end_point = pointAt(newEnd);
    ts_tree_edit(tree_.get(), &change);
    parse(tree_.get());
  }

 private:
  TSPoint pointAt(uint32_t offset) const {
    const std::string_view before = std::string_view(text_).substr(0, offset);
    return {static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n')),
            static_cast<uint32_t>(offset - (before.rfind('\n') + 1))};
  }

  void parse(const TSTree* old) {
    TSParser* parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_mindir());
    tree_.reset(ts_parser_parse_string(parser, old, text_.data(), static_cast<uint32_t>(text_.size())));
    ts_parser_delete(parser);
  }

  std::string text_;
  std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree_{nullptr, ts_tree_delete};
};

}  // namespace irnav::testing
