// The daemon's scanner and the grammar read the same syntax in two ways. They must find the same names.
#include <map>

#include "grammar/samples.h"
#include "grammar/syntax.h"
#include "readers/mindspore/mindspore_reader.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using Place = std::pair<uint32_t, uint32_t>;  // line, column
using Names = std::map<Place, std::string_view>;

Place placeOf(TSNode node) { return {lineOf(node), ts_node_start_point(node).column + 1}; }

struct GrammarNames {
  Names names;
  std::map<Place, Place> nodeLinks;  // from a `%N` to the one above it in its graph
  Names operators;                   // a parameter that is called looks like one

  explicit GrammarNames(const Syntax& syntax) {
    std::map<std::string_view, Place> defined;
    syntax.walk([&](TSNode node, TSNode parent) {
      if (!ts_node_is_named(node)) return;
      const std::string_view type = typeOf(node);
      if (type == "graph") defined.clear();
      if (type == "operator") operators[placeOf(node)] = "callee";
      const std::string_view kind = kindOf(node, parent);
      if (kind.empty()) return;
      Place place = placeOf(node);
      if (kind == "return") place.second += syntax.textOf(node).rfind(':') + 1;  // after any `Primitive::`
      names[place] = kind;
      if (type != "node_id") return;
      if (kind == "node") {
        defined[syntax.textOf(node)] = placeOf(node);
      } else if (const auto found = defined.find(syntax.textOf(node)); found != defined.end()) {
        nodeLinks[placeOf(node)] = found->second;
      }
    });
  }

  static std::string_view kindOf(TSNode node, TSNode parent) {
    const std::string_view type = typeOf(node);
    const std::string_view holder = typeOf(parent);
    const auto isField = [&](std::string_view name) { return ts_node_eq(fieldOf(parent, name), node); };
    if (type == "operator") return holder == "return" ? "return" : "";
    if (type == "graph_name") {
      if (holder == "graph") return "graph";
      if (holder == "parent" || holder == "hint") return holder;
      return holder == "graph_reference" ? useIn(ts_node_parent(parent)) : "";
    }
    if (type == "node_id" && holder == "node" && isField("id")) return "node";
    if (type == "parameter" && holder == "parameter_declaration") return "parameter";
    // The type of a copied node may start with what looks like a capture.
    if (type == "capture" && holder == "node" && !isField("callee")) return "";
    const bool isName = type == "node_id" || type == "parameter" || type == "capture";
    return isName && holder != "capture" ? useIn(parent) : "";
  }

  // Attributes may quote names too, but those are no edges.
  static std::string_view useIn(TSNode holder) {
    if (typeOf(holder) == "node") return "callee";
    const auto isValue = [](std::string_view type) {
      return type == "tuple" || type == "list" || type == "object";
    };
    while (isValue(typeOf(holder))) holder = ts_node_parent(holder);
    return typeOf(holder) == "operands" ? "operand" : "";
  }
};

std::string_view kindOf(const Dump& dump, NodeId id) {
  if (dump.role(id) == Role::Graph) return "graph";
  if (dump.role(id) == Role::Parameter) return "parameter";
  return dump.name(id).text().empty() ? "return" : "node";
}

std::string_view kindOf(Use use) {
  if (use == Use::Operand) return "operand";
  if (use == Use::Callee) return "callee";
  return use == Use::Hint ? "hint" : "parent";
}

std::string describe(const Place& place, std::string_view what) {
  return std::to_string(place.first) + ":" + std::to_string(place.second) + " " + std::string(what);
}

void checkAgreement(std::string text) {
  const Dump dump = mindsporeReader().scan(Source::fromText(text), Task());
  const Syntax syntax(std::move(text));
  GrammarNames grammar(syntax);
  std::vector<std::string> disagreements;
  const auto take = [&](const Place& place, std::string_view kind) {
    const auto entry = grammar.names.extract(place);
    if (entry ? entry.mapped() == kind : kind == "callee" && grammar.operators.contains(place)) return;
    disagreements.push_back(describe(place, kind) + " only in the scanner");
  };
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    take({dump.node(id).line, dump.node(id).column}, kindOf(dump, id));
  }
  for (const Reference& reference : dump.references()) {
    const NameSpan span = dump.spanOf(reference);
    if (span.length == 0) continue;
    const Place place{span.line, span.column};
    // The scanner also links the second declaration of a shared weight to the first.
    if (reference.use == Use::Mention && dump.role(dump.owner(reference)) == Role::Parameter) continue;
    take(place, kindOf(reference.use));
    // The scanner may know better than to link: in release 1.0, `%0` also stands for any captured node.
    const NodeId target = dump.target(reference);
    const auto link = grammar.nodeLinks.find(place);
    if (target == kNone || link == grammar.nodeLinks.end()) continue;
    if (link->second.first != dump.node(target).line)
      disagreements.push_back(describe(place, "links differ"));
  }
  for (const auto& [place, kind] : grammar.names) {
    disagreements.push_back(describe(place, kind) + " only in the grammar");
  }
  disagreements.resize(std::min<size_t>(disagreements.size(), 5));
  CAPTURE(disagreements);
  CHECK(disagreements.empty());
}

void checkAgreementOnRun(const std::string& run) {
  forEachDump(run, [](const std::string& path, std::string text) {
    INFO(path);
    checkAgreement(std::move(text));
  });
}

TEST_CASE("scanner and grammar find the same definitions and uses in the bundled runs") {
  for (const std::string& run : exampleRuns()) checkAgreementOnRun(run);
}

TEST_CASE("scanner and grammar agree on rare callees and operands") {
  checkAgreement(R"(funcgraph fg_1(
        %para1 : I64    # x
    ) {
    %1 = Tensor(43)[](%para1)    #(I64) #scope: Default
    %2 = Primitive::env_getitem(%1, SymInst(%para1))    #(EnvType, SymType) #scope: Default
}
subgraph @f(%para2_627) {
  %0(626) = 627[3_Default.628](%para2_627)
}
)");
}

TEST_CASE("scanner and grammar find the same definitions and uses in the corpus", "[.corpus]") {
  for (const std::string& run : corpusRuns()) checkAgreementOnRun(run);
}

}  // namespace
}  // namespace irnav::testing
