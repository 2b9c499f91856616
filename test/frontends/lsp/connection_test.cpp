#include <fmt/format.h>

#include "harness.h"

namespace irnav::testing {
namespace {

using lsp::ErrorCode;
using Spans = std::vector<std::string>;

std::string dump() {
  return R"(# IR entry: @main
subgraph @main(%para1_x) {
  %0(a) = ReLU(%para1_x)
  Return(%0)
}
)";
}

lsp::Message definitionIn(LspClient& client, const std::string& path, int line = 3) {
  return client.request("textDocument/definition", at(path, line, 10));
}

TEST_CASE("the life cycle is the protocol's") {
  LspClient client;
  CHECK(client.request("textDocument/hover").code == ErrorCode::NotInitialized);
  CHECK(client.result("initialize", Value::map())["serverInfo"]["name"] == "irnav");
  CHECK(!client.request("initialize").error.empty());
  CHECK(client.request("textDocument/rename").code == ErrorCode::MethodNotFound);
  CHECK(client.request("textDocument/definition").code == ErrorCode::InvalidParams);
  CHECK(client.request("textDocument/definition", at("/a.ir", -1, 0)).code == ErrorCode::InvalidParams);
  client.process.stream().write("Content-Length: 3\r\n\r\n{{{");
  CHECK(client.nextReply().code == ErrorCode::ParseError);

  const bool shutsDown = GENERATE(true, false);
  if (shutsDown) {
    client.result("shutdown", {});
    CHECK(contains(client.request("textDocument/hover").error, "shut down"));
  }
  client.notify("exit", {});
  CHECK(client.process.wait() == (shutsDown ? 0 : 1));
}

TEST_CASE("lsp reads from a file or /dev/null, and says why it cannot go on") {
  const TempFolder folder;
  CHECK(Process({"lsp"}, {.inputFile = "/dev/null"}).wait() == 0);
  const std::string start = lsp::encodeRequest(1, "initialize", Value::map());
  const auto [rest, cause] = GENERATE(table<std::string, std::string>({
      {"Content-Length: 50\r\n\r\n{", "in the middle of a message"},
      {"Content-Length: 9000000000\r\n\r\n", "too large"},
      {"hello\n", "must start with Content-Length"},
  }));
  Process process({"lsp", "--stdio"}, {.inputFile = folder.write("in", start + rest)});
  CHECK(contains(process.output(), "definitionProvider"));
  CHECK(process.wait() == 2);
  CHECK(contains(process.errors(), cause));
}

TEST_CASE("an editor that never reads is not read from") {
  LspClient client("{}");
  std::string flood;
  for (int id = 0; id < 50000; ++id) {
    flood += lsp::encodeRequest(id, "irnav/call", Value::map({{"method", "commands"}}));
  }
  CHECK(client.process.stream().writeUntilFull(flood) < flood.size() / 4);
  if (!isSanitized()) CHECK(client.process.residentBytes() < 64 * limits::kMiB);
  client.process.stream().close();
  CHECK(client.process.wait() == 0);
}

TEST_CASE("a buffer with unsaved edits must be saved first") {
  const TempFolder dumps;
  const std::string path = dumps.write("a.ir", dump());
  LspClient client("{}");
  CHECK(client.open(path) == Value::list());
  CHECK(contains(client.change(path, "\n" + dump()).at(0)["message"].string(), "must be saved"));
  CHECK(contains(definitionIn(client, path).error, "a.ir has unsaved edits and must be saved"));
  CHECK(contains(client.await("window/showMessage")["message"].string(), "must be saved"));
  CHECK(contains(toJson(client.result("textDocument/hover", at(path, 2, 3))), "must be saved"));
  CHECK(client.result("textDocument/inlayHint", linesIn(path, 0, 5)).isNull());
  const Value call = Value::map({{"method", "definition"}, {"arguments", position(path, 4, 10)}});
  CHECK(contains(client.request("irnav/call", call).error, "must be saved"));

  SECTION("undoing the edit ends that") {
    CHECK(client.change(path, dump()) == Value::list());
    CHECK(spansOf(definitionIn(client, path).body) == Spans{"a.ir:2:2-4"});
  }
  SECTION("so does saving") {
    dumps.write("a.ir", "\n" + dump());
    client.notify("textDocument/didSave", document(path));
    CHECK(spansOf(definitionIn(client, path, 4).body) == Spans{"a.ir:3:2-4"});
  }
  SECTION("so does closing") {
    client.notify("textDocument/didClose", document(path));
    CHECK(spansOf(definitionIn(client, path).body) == Spans{"a.ir:2:2-4"});
  }
  client.checkCleanExit();
}

TEST_CASE("a file that is cut short gives no message until the user asks something") {
  const TempFolder dumps;
  const std::string path = dumps.write(
      "a.ir", "# IR entry: @f\nsubgraph @f() {\n  %0(x) = Neg(I64(1))\n      # In file /a/net.py:2/  -x/\n");
  LspClient client("{}");
  client.open(path);
  client.result("textDocument/inlayHint", linesIn(path, 0, 5));
  client.result("textDocument/documentLink", document(path));
  client.result("textDocument/documentSymbol", document(path));
  client.result("textDocument/documentHighlight", at(path, 2, 3));
  client.result("textDocument/hover", at(path, 2, 3));
  client.result("textDocument/definition", at(path, 2, 3));
  CHECK(std::ranges::count(client.received, "window/showMessage", &lsp::Message::method) == 0);
  client.result("textDocument/references", at(path, 2, 3));
  CHECK(contains(client.await("window/showMessage")["message"].string(), "may be incomplete"));
  client.checkCleanExit();
}

TEST_CASE("answers follow a rewritten file, and a reload is no edit") {
  const TempFolder dumps;
  const std::string path = dumps.write("a.ir", dump());
  LspClient client("{}");
  client.open(path);
  dumps.write("a.ir", "\n" + dump());
  CHECK(spansOf(definitionIn(client, path, 4).body) == Spans{"a.ir:3:2-4"});
  CHECK(contains(client.await("window/showMessage")["message"].string(), "reload it"));
  CHECK(client.change(path, "\n" + dump()) == Value::list());
  CHECK(definitionIn(client, path, 4).error.empty());
  client.checkCleanExit();
}

TEST_CASE("an editor's decoding of a file is no edit, but a restored draft is") {
  const TempFolder dumps;
  LspClient client("{}");
  CHECK(client.open(dumps.write("gbk.ir", dump() + "# \xCD\xF8\xC2\xE7\n"), dump() + "# 网络\n") ==
        Value::list());
  CHECK(client.open(dumps.write("bom.ir", "\xEF\xBB\xBF" + dump() + "#\r\n"), dump() + "#") == Value::list());
  CHECK(client.open(dumps.write("draft.ir", dump()), "\n" + dump()).size() == 1);
  client.checkCleanExit();
}

TEST_CASE("the text of a large file is compared without being kept") {
  const TempFolder dumps;
  std::string text = dump();
  while (text.size() < (isSanitized() ? 2 : 40) * limits::kMiB)
    text += "# " + std::string(200, 'x') + "\"网\"\n";
  const std::string path = dumps.write("a.ir", text);
  LspClient client("{}");
  CHECK(client.open(path) == Value::list());
  if (!isSanitized()) CHECK(client.process.residentBytes() < text.size() * 3 / 4);
  text[text.size() / 2 / 208 * 208 + dump().size() + 50] = 'y';
  CHECK(client.change(path, text).size() == 1);
  client.checkCleanExit();
}

TEST_CASE("a request can be cancelled") {
  LspClient client("{}");
  const Value index =
      Value::map({{"method", "index"}, {"arguments", Value::map({{"path", example("lenet")}})}});
  constexpr int kCount = 7;  // one more than a client has workers
  std::string bytes;
  for (int id = 1; id <= kCount; ++id) bytes += lsp::encodeRequest(id, "irnav/call", index);
  client.process.stream().write(bytes +
                                lsp::encodeNotification("$/cancelRequest", Value::map({{"id", kCount}})));
  for (int count = 0; count < kCount; ++count) {
    const lsp::Message reply = client.nextReply();
    CHECK((reply.id == kCount ? reply.code == ErrorCode::Cancelled : reply.body.has("files")));
  }
  client.checkCleanExit();
}

TEST_CASE("indexing and long requests show progress") {
  LspClient client(R"({"capabilities": {"window": {"workDoneProgress": true}}})");
  const auto checkBar = [&](const Value& token) {
    Value progress = client.await("$/progress");
    CHECK(progress["value"]["kind"] == "begin");
    while (progress["value"]["kind"] != "end") progress = client.await("$/progress");
    CHECK(progress["token"] == token);
  };
  client.open(example("lenet/dump/00_bootstrap_0000.ir"));
  checkBar(client.await("window/workDoneProgress/create")["token"]);
  client.result("irnav/call", Value::map({{"method", "index"},
                                          {"arguments", Value::map({{"path", example("lenet")}})},
                                          {"workDoneToken", "mine"}}));
  checkBar("mine");
  client.checkCleanExit();
}

TEST_CASE("a file that is no dump is only mentioned when a person asks") {
  const TempFolder folder;
  const std::string path = folder.write("[a](command:x).ir", "define i32 @main()\n");
  LspClient client("{}");
  CHECK(client.open(path) == Value::list());
  CHECK(client.result("textDocument/documentSymbol", document(path)).isNull());
  CHECK(definitionIn(client, path).code == ErrorCode::Failed);
  CHECK(contains(client.await("window/showMessage")["message"].string(), "[a] (command:x).ir"));
  CHECK(std::ranges::count(client.received, "window/showMessage", &lsp::Message::method) == 0);
  client.checkCleanExit();
}

}  // namespace
}  // namespace irnav::testing
