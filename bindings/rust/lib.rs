//! MindSpore text IR grammar for tree-sitter.
//!
//! ```
//! let text = "%1(y) = ReLU(%0)\n";
//! let mut parser = tree_sitter::Parser::new();
//! parser.set_language(&tree_sitter_mindir::LANGUAGE.into()).unwrap();
//! let tree = parser.parse(text, None).unwrap();
//! let callee = tree.root_node().child(0).unwrap().child_by_field_name("callee").unwrap();
//! assert_eq!(&text[callee.byte_range()], "ReLU");
//! ```

use tree_sitter_language::LanguageFn;

extern "C" {
    fn tree_sitter_mindir() -> *const ();
}

/// The grammar.
// SAFETY: the function is the one that the tree-sitter CLI generated in src/parser.c.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_mindir) };

/// Every kind of node with its fields, as JSON.
pub const NODE_TYPES: &str = include_str!("../../src/node-types.json");

/// Colours, with Neovim's capture names.
pub const HIGHLIGHTS_QUERY: &str = include_str!("../../queries/mindir/highlights.scm");

/// Definitions and their uses within a graph.
pub const LOCALS_QUERY: &str = include_str!("../../queries/mindir/locals.scm");

/// Graphs and the places that name them, for code search.
pub const TAGS_QUERY: &str = include_str!("../../queries/mindir/tags.scm");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_queries_come_with_the_crate() {
        for (source, name) in [
            (HIGHLIGHTS_QUERY, "function.call"),
            (LOCALS_QUERY, "local.definition.var"),
            (TAGS_QUERY, "definition.function"),
        ] {
            let query = tree_sitter::Query::new(&LANGUAGE.into(), source).unwrap();
            assert!(query.capture_names().contains(&name));
        }
    }
}
