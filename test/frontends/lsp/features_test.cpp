#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "harness.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kCapableEditor =
    R"({"capabilities": {"window": {"showDocument": {"support": true}},
  "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}})";

using Spans = std::vector<std::string>;

constexpr std::string_view kInBytes = R"({"capabilities": {
  "general": {"positionEncodings": ["utf-16", "utf-8"]},
  "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}})";

constexpr std::string_view kTwoGraphs = R"(# IR entry: @main
subgraph @main(%para1_x) {
  %0(▸фx😀) = call @网络(%para1_x)
      : (<Tensor[Float32], (2, 8)>) -> (<Tensor[Float32], (2, 8)>)
      # In file /gone/网 络/net.py:2, 8~20/    y = ```f(x)/
  %1(网络) = Add(%0, %0)
  Return(%1)
}

subgraph @网络(%para2_y) {
  Return(%para2_y)
}
)";

// fc2's MatMul.
std::string optimised() { return example("lenet/dump/opt_pass_2_opt_a_0016.ir"); }
constexpr int kMatMulLine = 274;

const Value& itemWith(const Value& list, std::string_view key, const Value& value) {
  const auto found =
      std::ranges::find_if(list.items(), [&](const Value& item) { return item[key] == value; });
  return list.at(static_cast<size_t>(found - list.items().begin()));
}

TEST_CASE("positions are right in both encodings, and URIs are escaped") {
  const TempFolder dumps;
  const std::string path = dumps.write("网 #1.ir", kTwoGraphs);
  const std::string name = "%E7%BD%91%20%231.ir:";
  const bool inBytes = GENERATE(false, true);
  LspClient client(inBytes ? kInBytes : "{}");
  CHECK(client.capabilities["positionEncoding"] == (inBytes ? "utf-8" : "utf-16"));

  CHECK(spansOf(client.result("textDocument/definition", at(path, 2, inBytes ? 24 : 19))) ==
        Spans{name + (inBytes ? "9:9-16" : "9:9-12")});
  const Spans uses =
      inBytes ? Spans{name + "5:19-21", name + "5:23-25"} : Spans{name + "5:15-17", name + "5:19-21"};
  Value question = at(path, 5, inBytes ? 23 : 19);
  CHECK(spansOf(client.result("textDocument/references", question)) == uses);
  question.set("context", Value::map({{"includeDeclaration", true}}));
  CHECK(spansOf(client.result("textDocument/references", question)) ==
        Spans{name + "2:2-4", uses[0], uses[1]});

  const Value highlights = client.result("textDocument/documentHighlight", question);
  REQUIRE(highlights.size() == 3);
  CHECK(highlights.at(0)["kind"] == 3);
  CHECK(name + spanOf(highlights.at(2)["range"]) == uses[1]);
  CHECK(client.result("textDocument/documentHighlight", at(path, 3, 12)) == Value::list());

  const Value data = client.result("textDocument/semanticTokens/range", linesIn(path, 10, 11))["data"];
  const Value& types = client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
  CHECK(Value::list({data.at(0), data.at(1), data.at(2), types.at(data.at(3).integer())}) ==
        Value::list({10, 2, 6, "keyword"}));
  const Value wide = client.result("textDocument/semanticTokens/range", linesIn(path, 5, 6))["data"];
  int64_t lastStart = 0;
  for (size_t token = 0; token < wide.size(); token += 5) lastStart += wide.at(token + 1).integer();
  CHECK(lastStart == (inBytes ? 23 : 19));

  const Value hint = client.result("textDocument/inlayHint", linesIn(path, 2, 3)).at(0);
  CHECK(contains(hint["label"].string(), "(2, 8)"));
  CHECK(hint["position"] == Value::map({{"line", 2}, {"character", inBytes ? 16 : 11}}));

  const Value link = client.result("textDocument/documentLink", document(path)).at(0);
  CHECK(spanOf(link["range"]) == (inBytes ? "4:16-36" : "4:16-32"));
  CHECK(link["target"] == "file:///gone/%E7%BD%91%20%E7%BB%9C/net.py#L2");
  client.checkCleanExit();
}

TEST_CASE("hover keeps dump text out of Markdown") {
  const TempFolder dumps;
  LspClient client("{}");
  const Value hover = client.result("textDocument/hover", at(dumps.write("a.ir", kTwoGraphs), 5, 15));
  const std::string& text = hover["contents"]["value"].string();
  CHECK(text.starts_with("````text\nnet.py:2  y = ```f(x)\n%0"));
  CHECK(text.ends_with("\n````"));
  CHECK(contains(text, "(2, 8)"));
  CHECK(client.result("textDocument/hover", at(dumps.path("a.ir"), 8, 0)).isNull());
}

TEST_CASE("symbols, folds and calls give a file's structure") {
  const TempFolder dumps;
  const std::string path = dumps.write("00_first_0000.ir", kTwoGraphs);
  LspClient client(kInBytes);
  const Value symbols = client.result("textDocument/documentSymbol", document(path));
  REQUIRE(symbols.size() == 2);
  CHECK(symbols.at(0)["name"] == "@main");
  CHECK(symbols.at(0)["range"]["end"]["line"] == 7);
  CHECK(spanOf(itemWith(symbols.at(0)["children"], "name", "%1 = Add")["selectionRange"]) == "5:2-4");
  CHECK(itemWith(LspClient("{}").result("textDocument/documentSymbol", document(path)), "name",
                 "%1 = Add")["containerName"] == "@main");

  const Value folds = client.result("textDocument/foldingRange", document(path));
  CHECK(itemWith(folds, "startLine", 1)["endLine"] == 7);
  CHECK(itemWith(folds, "startLine", 2)["endLine"] == 4);

  const Value callee = client.result("textDocument/prepareCallHierarchy", at(path, 2, 24)).at(0);
  CHECK(callee["name"] == "@网络");
  const Value incoming = client.result("callHierarchy/incomingCalls", Value::map({{"item", callee}}));
  REQUIRE(incoming.size() == 1);
  CHECK(incoming.at(0)["from"]["name"] == "@main");
  CHECK(incoming.at(0)["fromRanges"].at(0)["start"]["line"] == 2);
  const Value outgoing =
      client.result("callHierarchy/outgoingCalls", Value::map({{"item", incoming.at(0)["from"]}}));
  REQUIRE(outgoing.size() == 1);
  CHECK(outgoing.at(0)["to"] == callee);
  client.checkCleanExit();
}

TEST_CASE("workspace symbols are the stages, and the nodes of what is open") {
  LspClient client(fmt::format(R"({{"rootUri": "{}"}})", lsp::uriOf(example("lenet/dump"))));
  const auto search = [&](const char* query) {
    const Value found = client.result("workspace/symbol", Value::map({{"query", query}}));
    Value locations;
    for (const Value& symbol : found.items()) locations.push(symbol["location"]);
    return spansOf(locations);
  };
  CHECK_THAT(search("type_inf"),
             Catch::Matchers::VectorContains(std::string("01_type_inference_0001.ir:0:0-0")));
  CHECK(!search("matmul").empty());
  client.open(optimised());
  CHECK(search("matmul %15") == Spans{"opt_pass_2_opt_a_0016.ir:274:2-5"});
  client.checkCleanExit();
}

TEST_CASE("implementation and declaration step between stages") {
  LspClient client(kInBytes);
  for (const auto& [request, method] :
       {std::pair{"implementation", "next_stage"}, {"declaration", "previous_stage"}}) {
    const Value match = ask(method, position(optimised(), kMatMulLine + 1)).at(0);
    const Value found =
        client.result(std::string("textDocument/") + request, at(optimised(), kMatMulLine, 0)).at(0);
    CHECK(match["path"] != optimised());
    CHECK(found["uri"] == lsp::uriOf(match["path"].string()));
    CHECK(found["range"]["start"]["line"] == match["line"].integer() - 1);
  }
  client.checkCleanExit();
}

TEST_CASE("type definition and links lead to Python, wherever it is on this machine") {
  const TempFolder dumps;
  const TempFolder sources;
  const std::string path = dumps.write("a.ir", kTwoGraphs);
  const std::string python = sources.write("net.py", "def f(x):\n    y = ```f(x)\n");
  LspClient unmapped("{}");
  CHECK(unmapped.result("textDocument/typeDefinition", at(path, 2, 0)) == Value::list());
  CHECK(
      contains(unmapped.await("window/showMessage")["message"].string(), "net.py:2 is not on this machine"));

  LspClient client(
      fmt::format(R"({{"initializationOptions": {{"sourceMap": ["/gone/网 络={}"]}}}})", sources.path()));
  CHECK(spansOf(client.result("textDocument/typeDefinition", at(path, 2, 0))) == Spans{"net.py:1:8-8"});
  CHECK(client.result("textDocument/documentLink", document(path)).at(0)["target"] ==
        lsp::uriOf(python) + "#L2");
}

TEST_CASE("what verify finds is a diagnostic with the user's line") {
  LspClient client("{}");
  CHECK(client.open(example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir")).size() == 0);
  const Value diagnostics =
      client.open(example("parallel-wrong-slice/dump/rank_0/step_parallel_end_0020.ir"));
  REQUIRE(diagnostics.size() == 1);
  CHECK(diagnostics.at(0)["code"] == Value("slice"));
  CHECK(diagnostics.at(0)["message"].string().starts_with("train.py:"));
}

TEST_CASE("the failing node of a failed compilation has a diagnostic") {
  LspClient client("{}");
  const Value diagnostics = client.open(example("shape-error/rank_0/om/analyze_fail.ir"));
  REQUIRE(diagnostics.size() == 1);
  CHECK(diagnostics.at(0)["range"]["start"]["line"] == 379);
  CHECK(diagnostics.at(0)["severity"] == 1);
  CHECK(contains(diagnostics.at(0)["message"].string(), "1024"));
  CHECK(contains(toJson(diagnostics.at(0)["relatedInformation"]), "model.py"));
  client.checkCleanExit();
}

TEST_CASE("each code action opens a report whose lines lead back into the dumps") {
  LspClient client(kCapableEditor);
  const Value actions =
      client.result("textDocument/codeAction", linesIn(optimised(), kMatMulLine, kMatMulLine));
  CHECK(actions.size() == 14);
  std::map<std::string, std::string> reports;
  for (const Value& action : actions.items()) {
    if (contains(action["title"].string(), " stage that ") || contains(action["title"].string(), " ranks "))
      continue;
    client.result("workspace/executeCommand", action["command"]);
    const std::string report = lsp::pathOf(client.await("window/showDocument")["uri"].string()).value_or("");
    CHECK(isInside(report, client.temporary.path()));
    CHECK(!readFile(report).empty());
    reports[action["command"]["command"].string()] = report;
  }
  CHECK(contains(readFile(reports["irnav.action.source"]), "train.py"));
  const std::string& trace = reports["irnav.action.trace"];
  CHECK(readFile(trace) ==
        askForText("trace", position(optimised(), kMatMulLine + 1), example("lenet/dump")));

  const std::string text = readFile(reports["irnav.action.show"]);
  const auto row = static_cast<int>(std::ranges::count(text.substr(0, text.find("%15 ")), '\n'));
  LspClient another("{}");
  const Value place = at(reports["irnav.action.show"], row, 0);
  CHECK(spansOf(another.result("textDocument/definition", place)) ==
        Spans{"opt_pass_2_opt_a_0016.ir:274:2-2"});
  CHECK(contains(toJson(another.result("textDocument/hover", place)), "MatMul"));
  client.checkCleanExit();
}

TEST_CASE("the list of stages hides the idle ones, and leads to the node in each") {
  LspClient client(kCapableEditor);
  const auto open = [&](std::string_view command) {
    client.result("workspace/executeCommand",
                  Value::map({{"command", command}, {"arguments", Value::list({optimised(), 276, 9})}}));
    const Value shown = client.await("window/showDocument");
    return std::pair(lsp::pathOf(shown["uri"].string()).value_or(""), shown["selection"]["start"]["line"]);
  };
  const auto rowOf = [](const std::string& report, std::string_view part) {
    const std::string text = readFile(report);
    return static_cast<int>(std::ranges::count(text.substr(0, text.find(part)), '\n'));
  };
  const auto [stages, stageRow] = open("irnav.action.stages");
  CHECK(!contains(readFile(stages), "loop_unroll"));
  CHECK(stageRow == rowOf(stages, "opt_a_0016"));
  CHECK(spansOf(client.result("textDocument/definition", at(stages, rowOf(stages, "graph_build_0"), 0))) ==
        Spans{"graph_build_0_0136.ir:206:2-2"});

  const auto [compact, nodeRow] = open("irnav.action.show");
  CHECK(nodeRow == rowOf(compact, "%15 = MatMul"));
}

Value actionOnMatMul(std::string_view name) {
  return Value::map({{"command", fmt::format("irnav.action.{}", name)},
                     {"arguments", Value::list({optimised(), kMatMulLine + 1})}});
}

TEST_CASE("a run's own questions are offered where it has their files") {
  LspClient client(kCapableEditor);
  const std::string kernels = example("attention/dump/graph_build_0_0095.ir");
  const Value actions = client.result("textDocument/codeAction", linesIn(kernels, 119, 119));
  const auto profile = std::ranges::find(actions.items(), Value("Where the time goes"),
                                         [](const Value& action) { return action["title"]; });
  REQUIRE(profile != actions.items().end());
  client.result("workspace/executeCommand", (*profile)["command"]);
  const std::string report = lsp::pathOf(client.await("window/showDocument")["uri"].string()).value_or("");
  CHECK(contains(readFile(report), "ops.softmax(scores)"));
}

TEST_CASE("a run with tensors is compared with the run beside it") {
  const TempFolder runs;
  for (const char* name : {"values-good", "values-bad"})
    std::filesystem::copy(example(name), runs.path(name), std::filesystem::copy_options::recursive);
  const Value expected =
      ask("diverge", Value::map({{"from", runs.path("values-good")}, {"to", runs.path("values-bad")}})).at(0);
  LspClient client(kCapableEditor);
  client.result("workspace/executeCommand", Value::map({{"command", "irnav.action.diverge"},
                                                        {"arguments", Value::list({expected["path"], 1})}}));
  const std::string report = lsp::pathOf(client.await("window/showDocument")["uri"].string()).value_or("");
  CHECK(contains(readFile(report), expected["message"].string()));
}

TEST_CASE("an action whose answer is one node goes there, and says what happened to it") {
  LspClient client(kCapableEditor);
  client.result("workspace/executeCommand", actionOnMatMul("nextChange"));
  const Value shown = client.await("window/showDocument");
  CHECK(shown["uri"].string().ends_with("add_recomputation_0033.ir"));
  CHECK(spanOf(shown["selection"]) == "274:2-2");
  CHECK(contains(client.await("window/showMessage")["message"].string(), "+checkpoint"));
}

TEST_CASE("a plain editor is offered bare commands, and gets their answers as messages") {
  LspClient client("{}");
  const Value actions =
      client.result("textDocument/codeAction", linesIn(optimised(), kMatMulLine, kMatMulLine));
  REQUIRE(actions.at(0)["command"] == Value("irnav.action.history"));
  client.result("workspace/executeCommand", actions.at(0));
  CHECK(
      contains(client.await("window/showMessage")["message"].string(), "\nchanged   03_auto_monad_0003.ir"));
  client.result("workspace/executeCommand", actionOnMatMul("nextChange"));
  CHECK(contains(client.await("window/showMessage")["message"].string(), "add_recomputation_0033.ir:275"));
  CHECK(std::ranges::count(client.received, "window/showDocument", &lsp::Message::method) == 0);
}

TEST_CASE("the colours of a whole file are those of its ranges, even beyond what one answer holds") {
  LspClient client("{}");
  CHECK(client.capabilities["semanticTokensProvider"]["full"] == Value(true));
  const auto whole = [&](const std::string& path) {
    return client.result("textDocument/semanticTokens/full", document(path));
  };
  CHECK(whole(optimised()) ==
        client.result("textDocument/semanticTokens/range", linesIn(optimised(), 0, 99999)));

  constexpr size_t kNodes = (limits::kResultItems / 3) + 1000;
  std::string text = "subgraph @f() {\n";
  for (size_t at = 0; at < kNodes; ++at) text += fmt::format("  %{} = Neg(%0)\n", at);
  const TempFolder dumps;
  CHECK(whole(dumps.write("many.ir", text))["data"].size() == 5 * (2 + 3 * kNodes));
  CHECK(whole(dumps.write("large.ir", text + "#" + std::string(4 * limits::kMiB, ' '))).isNull());
}

TEST_CASE("hints come without waiting for source lines, and the editor is told when those are known") {
  LspClient client(R"({"capabilities": {"workspace": {"inlayHint": {"refreshSupport": true}}}})");
  const auto hints = [&] {
    return toJson(
        client.result("textDocument/inlayHint", linesIn(optimised(), kMatMulLine, kMatMulLine + 1)));
  };
  const std::string first = hints();
  CHECK(contains(first, "(4, 84)"));
  CHECK(!contains(first, "train.py"));
  client.await("workspace/inlayHint/refresh");
  CHECK(contains(hints(), "train.py:26"));
}

TEST_CASE("a shape is hinted before the attributes, unless the line prints it") {
  LspClient client("{}");
  const std::string kernels = example("lenet/dump/graph_build_0_0136.ir");
  const Value hints = client.result("textDocument/inlayHint", linesIn(kernels, 206, 207));
  REQUIRE(hints.size() == 2);
  CHECK(hints.at(0)["label"] == "Float32 (4, 84)");
  CHECK(hints.at(0)["position"]["character"].integer() < 40);
  CHECK(hints.at(1)["label"] == "fc2-Dense  train.py:26");

  const TempFolder dumps;
  const std::string mlir = dumps.write("a.mlir", R"(func.func @f(%a: tensor<4x8xf32>) {
  %0 = math.exp %a : tensor<4x8xf32>
  %1 = "my.op"(%0)
      : (tensor<4x8xf32>) -> tensor<2x16xf32>
  return
}
)");
  const std::string labels = toJson(client.result("textDocument/inlayHint", linesIn(mlir, 0, 6)));
  CHECK(!contains(labels, "(4, 8)"));
  CHECK(contains(labels, "(2, 16)"));
}

TEST_CASE("actions are offered to Zed, which asks for every kind by name, but not on saving") {
  LspClient client("{}");
  const auto countFor = [&](const Value& kinds) {
    Value question = linesIn(optimised(), kMatMulLine, kMatMulLine);
    question.set("context", Value::map({{"only", kinds}}));
    return client.result("textDocument/codeAction", question).size();
  };
  CHECK(countFor(Value::list({"", "quickfix"})) == 14);
  CHECK(countFor(Value::list({"source.fixAll"})) == 0);
}

TEST_CASE("a command takes a relative path and numbers as text, as Helix sends them") {
  LspClient client(fmt::format(R"({{"rootUri": "{}"}})", lsp::uriOf(example("lenet"))));
  Value command = Value::map({{"command", "irnav.action.history"},
                              {"arguments", Value::list({"dump/opt_pass_2_opt_a_0016.ir", "275", 3})}});
  const auto report = lsp::pathOf(client.result("workspace/executeCommand", command)["uri"].string());
  CHECK(contains(readFile(report.value_or("")), "type_inference"));
  CHECK(contains(client.request("workspace/executeCommand", command.set("arguments", {})).error,
                 "takes a dump's path"));
  CHECK(contains(client.request("workspace/executeCommand", command.set("command", "x")).error,
                 "unknown command"));
  client.checkCleanExit();
}

TEST_CASE("an MLIR log is served by its file's lines") {
  const Fixture log(R"(
//- passes.mlir
// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.constant 7 : i32
  «before»%1 = arith.muli %arg0, %arg0 : i32
  return %1 : i32
}

// -----// IR Dump After CSE (cse) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.muli %arg0, %arg0 : i32
  return «use»%0 : i32
}
)");
  LspClient client("{}");
  CHECK(client.open(log.path("passes.mlir")) == Value::list());
  CHECK(spansOf(client.result("textDocument/definition", at(log.at("use")))) == Spans{"passes.mlir:9:2-4"});
  CHECK(spansOf(client.result("textDocument/implementation", at(log.at("before")))) ==
        Spans{"passes.mlir:9:2-4"});
  CHECK(contains(toJson(client.result("textDocument/hover", at(log.at("use")))), "arith.muli"));
  client.checkCleanExit();
}

TEST_CASE("a PyPTO dump is served, though it is JSON") {
  const Fixture run(R"(
//- Pass_00_Tile/After_000_Tile_TENSOR_f_2.json
{"entryhash": "1", "functions": [{"func_magicname": "TENSOR_f_2", "funcmagic": 2, "kind": 3,
  "operations": [
    {"ioperands": [1], "kind": 2, "ooperands": [2], "opcode": "MULS", "opmagic": 10000},
    {"ioperands": [«use»2], "kind": 2, "ooperands": [3], "opcode": "CAST", "opmagic": 10001}],
  "tensors": [{"kind": 1, "magic": 1, "shape": [16, 64]}, {"kind": 1, "magic": 2, "shape": [16, 64]},
              {"kind": 1, "magic": 3, "shape": [16, 64]}]}], "version": "2.0"}
)");
  const std::string path = run.at("use")["path"].string();
  LspClient client("{}");
  CHECK(client.open(path) == Value::list());
  CHECK(client.result("textDocument/definition", at(run.at("use"))).at(0)["range"]["start"]["line"] == 2);
  CHECK(contains(toJson(client.result("textDocument/documentSymbol", document(path))), "CAST"));
  CHECK(contains(toJson(client.result("textDocument/inlayHint", linesIn(path, 0, 6))), "(16, 64)"));
  client.checkCleanExit();
}

}  // namespace
}  // namespace irnav::testing
