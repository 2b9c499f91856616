#include "harness.h"

#include <fmt/format.h>

#include <algorithm>

namespace irnav::testing {
namespace {

Value point(int64_t line, int64_t character) {
  return Value::map({{"line", line}, {"character", character}});
}

}  // namespace

LspClient::LspClient() : process({"lsp"}, {.environment = {"TMPDIR=" + temporary.path()}}) {}

LspClient::LspClient(std::string_view initializeJson) : LspClient() {
  capabilities = result("initialize", parseJson(initializeJson))["capabilities"];
  notify("initialized", Value::map());
}

void LspClient::notify(std::string_view method, const Value& parameters) {
  process.stream().write(lsp::encodeNotification(method, parameters));
}

lsp::Message LspClient::next() {
  while (true) {
    if (auto message = decoder_.next()) {
      if (message->kind == lsp::Message::Kind::Request)
        process.stream().write(lsp::encodeResult(message->id, {}));
      return std::move(*message);
    }
    const std::string bytes = process.stream().read();
    if (bytes.empty()) throw Error("the server has ended: " + process.errors());
    decoder_.feed(bytes);
  }
}

lsp::Message LspClient::nextReply() {
  while (true) {
    lsp::Message message = next();
    if (message.kind == lsp::Message::Kind::Reply) return message;
    received.push_back(std::move(message));
  }
}

lsp::Message LspClient::request(std::string_view method, const Value& parameters) {
  process.stream().write(lsp::encodeRequest(++lastId_, method, parameters));
  lsp::Message reply = nextReply();
  if (reply.id != Value(lastId_))
    throw Error(fmt::format("a reply to {}: {}", toJson(reply.id), reply.error));
  return reply;
}

Value LspClient::result(std::string_view method, const Value& parameters) {
  lsp::Message reply = request(method, parameters);
  if (!reply.error.empty()) throw Error(reply.error);
  return std::move(reply.body);
}

Value LspClient::await(std::string_view method) {
  while (true) {
    const auto found = std::ranges::find(received, method, &lsp::Message::method);
    if (found != received.end()) {
      Value body = found->body;
      received.erase(found);
      return body;
    }
    received.push_back(next());
  }
}

Value LspClient::open(const std::string& path) { return open(path, readFile(path)); }

Value LspClient::open(const std::string& path, const std::string& text) {
  notify("textDocument/didOpen",
         Value::map({{"textDocument", Value::map({{"uri", lsp::uriOf(path)}, {"text", text}})}}));
  return await("textDocument/publishDiagnostics")["diagnostics"];
}

Value LspClient::change(const std::string& path, const std::string& text) {
  notify("textDocument/didChange",
         document(path).set("contentChanges", Value::list({Value::map({{"text", text}})})));
  return await("textDocument/publishDiagnostics")["diagnostics"];
}

void LspClient::checkCleanExit() {
  result("shutdown", {});
  notify("exit", {});
  CHECK(process.wait() == 0);
  CHECK_THAT(process.errors(), Catch::Matchers::Equals(""));
  CHECK(listFolder(temporary.path(), 10).empty());
}

Value document(const std::string& path) {
  return Value::map({{"textDocument", Value::map({{"uri", lsp::uriOf(path)}})}});
}

Value at(const std::string& path, int line, int character) {
  return document(path).set("position", point(line, character));
}

Value at(const Value& place) {
  return document(place["path"].string())
      .set("position", point(place["line"].integer() - 1, place["column"].integer() - 1));
}

Value linesIn(const std::string& path, int first, int end) {
  return document(path).set("range", Value::map({{"start", point(first, 0)}, {"end", point(end, 0)}}));
}

std::string spanOf(const Value& range) {
  return fmt::format("{}:{}-{}", range["start"]["line"].integer(), range["start"]["character"].integer(),
                     range["end"]["character"].integer());
}

std::vector<std::string> spansOf(const Value& locations) {
  std::vector<std::string> spans;
  for (const Value& each : locations.items()) {
    spans.push_back(fmt::format("{}:{}", fileName(each["uri"].string()), spanOf(each["range"])));
  }
  return spans;
}

}  // namespace irnav::testing
