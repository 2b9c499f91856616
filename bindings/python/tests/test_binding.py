import unittest

import tree_sitter_mindir

from tree_sitter import Language, Parser, Query, QueryCursor

MINDIR = Language(tree_sitter_mindir.language())


class BindingTest(unittest.TestCase):
    def setUp(self):
        self.root = Parser(MINDIR).parse(b"%1(y) = ReLU(%0)\n").root_node

    def captured(self, query, name):
        return [node.text for node in QueryCursor(Query(MINDIR, query)).captures(self.root)[name]]

    def test_a_node_has_its_fields(self):
        self.assertEqual(self.root.children[0].child_by_field_name("callee").text, b"ReLU")

    def test_the_queries_come_with_the_package(self):
        self.assertEqual(self.captured(tree_sitter_mindir.HIGHLIGHTS_QUERY, "function.call"), [b"ReLU"])
        self.assertEqual(self.captured(tree_sitter_mindir.LOCALS_QUERY, "local.definition.var"), [b"%1"])

    def test_tags_name_a_graph(self):
        self.root = Parser(MINDIR).parse(b"subgraph @f() {\n}\n").root_node
        self.assertEqual(self.captured(tree_sitter_mindir.TAGS_QUERY, "name"), [b"@f"])
