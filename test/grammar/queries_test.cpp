#include <set>

#include "grammar/samples.h"
#include "grammar/syntax.h"
#include "readers/mindspore/colours.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using Strings = std::vector<std::string>;

// Leaves predicates alone.
class Query {
 public:
  explicit Query(const std::string& path) {
    const std::string source = readFile(path);
    uint32_t offset = 0;
    TSQueryError error = TSQueryErrorNone;
    query_.reset(ts_query_new(tree_sitter_mindir(), source.data(), static_cast<uint32_t>(source.size()),
                              &offset, &error));
    INFO(path << " at: " << source.substr(offset, 60));
    REQUIRE(query_ != nullptr);
  }

  // In text order, the captures whose names start with `prefix`.
  std::vector<TSNode> captures(const Syntax& syntax, std::string_view prefix = {}) const {
    std::vector<TSNode> nodes;
    forEachMatch(syntax, [&](const TSQueryMatch& match) {
      for (uint16_t i = 0; i < match.capture_count; ++i) {
        uint32_t length = 0;
        const char* name = ts_query_capture_name_for_id(query_.get(), match.captures[i].index, &length);
        if (std::string_view(name, length).starts_with(prefix)) nodes.push_back(match.captures[i].node);
      }
    });
    std::stable_sort(nodes.begin(), nodes.end(),
                     [](TSNode a, TSNode b) { return ts_node_start_byte(a) < ts_node_start_byte(b); });
    return nodes;
  }

  std::set<uint32_t> idlePatterns(const std::vector<Syntax>& dumps) const {
    std::set<uint32_t> idle;
    for (uint32_t i = 0; i < ts_query_pattern_count(query_.get()); ++i) idle.insert(i);
    for (const Syntax& syntax : dumps) {
      forEachMatch(syntax, [&](const TSQueryMatch& match) { idle.erase(match.pattern_index); });
    }
    return idle;
  }

 private:
  void forEachMatch(const Syntax& syntax, const std::function<void(const TSQueryMatch&)>& visit) const {
    TSQueryCursor* cursor = ts_query_cursor_new();
    ts_query_cursor_exec(cursor, query_.get(), syntax.root());
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor, &match);) visit(match);
    ts_query_cursor_delete(cursor);
  }

  std::unique_ptr<TSQuery, decltype(&ts_query_delete)> query_{nullptr, ts_query_delete};
};

std::vector<Syntax> sampleTrees() {
  std::vector<Syntax> trees;
  for (const std::string& text : syntaxSamples()) trees.emplace_back(text);
  trees.emplace_back(": " + std::string(2000, '('));  // an opaque type line
  return trees;
}

TEST_CASE("every editor's queries compile, and each of their patterns matches something") {
  const std::vector<Syntax> trees = sampleTrees();
  size_t count = 0;
  for (const char* folder : {"queries", "editors/zed/languages"}) {
    for (const std::string& path : filesUnder(sourcePath(folder))) {
      if (!path.ends_with(".scm")) continue;
      INFO(path);
      const std::set<uint32_t> idle = Query(path).idlePatterns(trees);
      CAPTURE(idle);
      CHECK(idle.empty());
      ++count;
    }
  }
  CHECK(count >= 11);
}

TEST_CASE("Helix and Zed colour what Neovim colours, with no predicate that they lack") {
  const Query neovim(sourcePath("queries/mindir/highlights.scm"));
  for (const char* path : {"queries/helix/highlights.scm", "editors/zed/languages/mindir/highlights.scm"}) {
    INFO(path);
    const Query other(sourcePath(path));
    for (const Syntax& syntax : sampleTrees()) {
      const std::vector<TSNode> expected = neovim.captures(syntax);
      const std::vector<TSNode> found = other.captures(syntax);
      CHECK(std::equal(found.begin(), found.end(), expected.begin(), expected.end(), ts_node_eq));
    }
    const std::string source = readFile(sourcePath(path));
    for (size_t at = source.find("\n  (#"); at != std::string::npos; at = source.find("\n  (#", at + 1)) {
      CHECK(source.substr(at, 14) == "\n  (#any-of? @");
    }
  }
}

// What an editor makes of a locals query: for each use, "text:line>line of its definition".
Strings linksIn(const std::string& queryPath, std::string text) {
  const Syntax syntax(std::move(text));
  const Query query(sourcePath(queryPath));
  std::vector<TSNode> scopes = query.captures(syntax, "local.scope");
  scopes.insert(scopes.begin(), syntax.root());
  const auto holds = [](TSNode outer, TSNode inner) {
    return ts_node_start_byte(outer) <= ts_node_start_byte(inner) &&
           ts_node_end_byte(inner) <= ts_node_end_byte(outer);
  };
  const auto scopeOf = [&](TSNode node) {
    return *std::find_if(scopes.rbegin(), scopes.rend(), [&](TSNode scope) { return holds(scope, node); });
  };
  const std::vector<TSNode> definitions = query.captures(syntax, "local.definition");
  Strings links;
  for (const TSNode use : query.captures(syntax, "local.reference")) {
    const auto isUse = [&](TSNode definition) { return ts_node_eq(definition, use); };
    if (!syntax.textOf(use).starts_with('%') || std::any_of(definitions.begin(), definitions.end(), isUse)) {
      continue;
    }
    std::string target = "none";
    for (const TSNode definition : definitions) {
      if (syntax.textOf(definition) == syntax.textOf(use) && holds(scopeOf(definition), use)) {
        target = std::to_string(lineOf(definition));
      }
    }
    links.push_back(std::string(syntax.textOf(use)) + ":" + std::to_string(lineOf(use)) + ">" + target);
  }
  return links;
}

TEST_CASE("locals link a name to its definition in the right graph") {
  const std::string query =
      GENERATE("queries/mindir/locals.scm", "queries/helix/locals.scm", "queries/locals.scm");
  INFO(query);

  SECTION("a node is local to its graph, and a parameter goes by its number") {
    CHECK(linksIn(query, R"(%para1_inputs: <null>
subgraph @f() {
  %0(a) = Neg(%para1_Parameter_3)
  %1(b) = Print("%0", %0)
}
subgraph @g(%para12_x) {
  %0(a) = Add(%para12_y, %para1_inputs)
  Return(%0, %1)
})") == Strings{"%para1:3>1", "%0:4>3", "%para12:7>6", "%para1:7>1", "%0:8>7", "%1:8>none"});
  }

  SECTION("where parameters have no number of their own, they go by their whole name") {
    CHECK(linksIn(query, R"(subgraph @f(%para0_x) {
}
subgraph @g(%para0_y, %para_z) {
  Return(%para0_y, %para0_x, %para_z)
})") == Strings{"%para0_y:4>3", "%para0_x:4>none", "%para_z:4>3"});
  }

  SECTION("in the funcgraph syntax") {
    CHECK(linksIn(query, R"(funcgraph fg_1(
        %para1 : Func    # f
        , %para2 : I64    # x
    ) {
    %1 : I64 = %para1(%para2)    #(I64) #scope: Default
    Primitive::Return{prim_type=1}(%1)    #(I64) #scope: Default
})") == Strings{"%para1:5>2", "%para2:5>3", "%1:6>5"});
  }
}

TEST_CASE("a graph, a node with its comments, and the order list each fold") {
  const Syntax syntax(R"(subgraph @f() {
  %0(a) = Neg(I64(1))
      : (<Int64, NoShape>) -> (<Int64, NoShape>)
      # In file a.py:1/x/
  Return(%0)
      : (<Int64, NoShape>)
}
# Order:
#   1: @f:a{[0]: ValueNode<Primitive> Neg}

)");
  Strings folds;
  for (const TSNode fold : Query(sourcePath("queries/mindir/folds.scm")).captures(syntax, "fold")) {
    folds.push_back(std::to_string(lineOf(fold)) + "-" + std::to_string(ts_node_end_point(fold).row + 1));
  }
  CHECK(folds == Strings{"1-7", "2-4", "5-6", "8-9"});
}

Strings coloursOf(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  Strings colours;
  for (const Token& token : mindspore::colourTokens(text)) {
    colours.push_back(std::string(nameOf(token.kind)) + " " +
                      std::string(lines.at(token.line - 1).substr(token.column - 1, token.length)));
  }
  return colours;
}

TEST_CASE("the daemon colours statements that are cut from their graph") {
  CHECK(coloursOf("").empty());
  CHECK(coloursOf("#------------------------> 2\r\n"
                  "  %3(网络) = Switch(%para1_x, @g, \"a\r\n b\") cnode_attrs: {k: Bool(1)}\r\n"
                  "      : (<Tensor[Bool], (2)>)\r\n"
                  "      # In file a.py:1/  x/\r\n"
                  "  %4(y) = SwitchOff(%3)\r\n"
                  "}") == Strings{"error #------------------------> 2", "variable %3", "variable 网络",
                                  "keyword Switch", "parameter %para1_x", "function @g", "string \"a",
                                  "string b\"", "property cnode_attrs:", "property k", "constant Bool(1)",
                                  "type Tensor[Bool]", "number (2)", "comment # In file a.py:1/  x/",
                                  "variable %4", "variable y", "function SwitchOff", "variable %3"});
}

TEST_CASE("the daemon's colours for a part of a file are those of the whole file") {
  const std::string text = readFile(example("lenet/dump/graph_build_0_0136.ir"));
  const Strings whole = coloursOf(text);
  const Strings tail = coloursOf(std::string_view(text).substr(text.find("  %38(")));
  REQUIRE(tail.size() > 1000);
  CHECK(std::equal(tail.rbegin(), tail.rend(), whole.rbegin()));
}

// Users' own queries name these, so none may vanish. New names are added to the file.
TEST_CASE("the grammar has exactly the pinned node and field names") {
  const TSLanguage* language = tree_sitter_mindir();
  std::set<std::string> names;
  for (uint32_t id = 0; id < ts_language_symbol_count(language); ++id) {
    const auto symbol = static_cast<TSSymbol>(id);
    if (ts_language_symbol_type(language, symbol) == TSSymbolTypeRegular) {
      names.insert(ts_language_symbol_name(language, symbol));
    }
  }
  for (uint32_t id = 1; id <= ts_language_field_count(language); ++id) {
    names.insert(ts_language_field_name_for_id(language, static_cast<TSFieldId>(id)) + std::string(":"));
  }
  const std::string file = readFile(sourcePath("test/grammar/pinned-names.txt"));
  std::set<std::string> pinned;
  for (const std::string_view name : split(trim(file), '\n')) pinned.emplace(name);
  CHECK(names == pinned);
}

}  // namespace
}  // namespace irnav::testing
