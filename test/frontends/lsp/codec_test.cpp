#include "frontends/lsp/codec.h"

#include "frontends/lsp/file_text.h"
#include "frontends/lsp/uri.h"
#include "testing/testing.h"

namespace irnav::lsp {
namespace {

using Kind = Message::Kind;

std::string framed(const std::string& body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

std::string shutdown() { return framed(R"({"id":9,"method":"shutdown"})"); }

std::vector<Message> decode(std::string_view bytes, size_t pieceBytes = 4096) {
  Decoder decoder({.bytes = 1000, .bytesWithText = 10000});
  std::vector<Message> messages;
  for (size_t at = 0; at < bytes.size(); at += pieceBytes) {
    decoder.feed(bytes.substr(at, pieceBytes));
    while (auto message = decoder.next()) {
      messages.push_back(*message);
      if (message->kind == Kind::Fatal) return messages;
    }
  }
  return messages;
}

TEST_CASE("frames are the same however they are split or joined") {
  const std::string bytes =
      "content-length:23\r\nContent-Type: a/b\r\n\r\n{\"id\":\"a\",\"method\":\"m\"}\n" +
      encodeNotification("n", Value::list({"网络"})) + encodeResult(3, {});
  const auto messages = decode(bytes, GENERATE(size_t{1}, 5, 4096));
  REQUIRE(messages.size() == 3);
  CHECK(messages[0].id == "a");
  CHECK(messages[1].body == Value::list({"网络"}));
  CHECK(messages[2].kind == Kind::Reply);
}

TEST_CASE("a wrong body is refused, and the next is read") {
  const auto [body, cause] = GENERATE(table<std::string, std::string>({
      {"", "malformed JSON"},
      {"{\"id\":", "malformed JSON"},
      {"[1]", "JSON object"},
      {R"({"id":[],"method":"m"})", "an id must be"},
      {R"({"id":1})", "names no method"},
      {std::string(900, '['), "nested"},
      {R"({"other":")" + std::string(5000, 'x') + "\"}", "too large"},
      {R"({"text":")" + std::string(20000, 'x') + "\"}", "too large"},
  }));
  const auto messages = decode(framed(body) + shutdown());
  REQUIRE(messages.size() == 2);
  CHECK(messages[0].kind == Kind::Invalid);
  CHECK(contains(messages[0].error, cause));
  CHECK(messages[1].id == 9);
}

TEST_CASE("a wrong header ends the stream at once") {
  const auto messages =
      decode(GENERATE(as<std::string>(), "Content-Length: 9000000000\r\n\r\n", "Content-Length: -1\r\n",
                      "Content-Length: x\r\n", "Content-Length: 99999999999999999999999\r\n",
                      "Other: 1\r\n\r\n", "hello\n", "{\"id\":1}", std::string(5000, 'x')));
  REQUIRE(messages.size() == 1);
  CHECK(messages[0].kind == Kind::Fatal);
}

TEST_CASE("of a large message's text only the fingerprint is kept") {
  const std::string filler(3000, 'x');
  const std::string body =
      R"({"method":"m","params":{"a\"text":"kept","text" : "\"\\\u7f51\ud83d\ude00ф\t\r\n)" + filler +
      R"(\n","b":1}})";
  const auto messages = decode(framed(body), GENERATE(size_t{1}, 7, 4096));
  REQUIRE(messages.size() == 1);
  CHECK(messages[0].body == Value::map({{"a\"text", "kept"}, {"text", ""}, {"b", 1}}));
  CHECK((messages[0].text == fingerprintOf("\"\\网😀ф\t\n" + filler)));
}

TEST_CASE("a fingerprint ignores what editors change on loading, and nothing else") {
  CHECK((fingerprintOf("\xEF\xBB\xBF"
                       "a\r\n\r\nb\r\n") == fingerprintOf("a\n\nb")));
  CHECK((fingerprintOf("a\n\nb") != fingerprintOf("a\nb")));
  CHECK((fingerprintOf("\na") != fingerprintOf("a")));
  CHECK((fingerprintOf("a") != fingerprintOf(" a")));
}

TEST_CASE("columns convert between bytes and UTF-16") {
  const FileText text(Source::fromText("plain\na▸фx😀网络\xFFz\r\n"), Task());
  for (const auto& [byte, unit] :
       {std::pair{0U, 0U}, {1, 1}, {4, 2}, {6, 3}, {7, 4}, {11, 6}, {14, 7}, {17, 8}, {18, 9}, {19, 10}}) {
    CHECK(text.toUtf16(1, byte) == unit);
    CHECK(text.toBytes(1, unit) == byte);
  }
  CHECK(text.toBytes(1, 5) == 7);  // between two surrogates
  CHECK(text.toUtf16(0, 4) == 4);
  CHECK(text.lineBytes(1) == 19);
  const FileText wide(Source::fromText(std::string(255, 'a') + "\n\n" + std::string(70000, 'b')), Task());
  CHECK((wide.lineBytes(0) == 255 && wide.lineBytes(1) == 0 && wide.lineBytes(2) == 70000));
}

TEST_CASE("URIs are escaped, and only local files have paths") {
  CHECK(uriOf("/a b/网#1?%.ir") == "file:///a%20b/%E7%BD%91%231%3F%25.ir");
  CHECK(pathOf("file:///a%20b/%e7%bd%91%231%3F%25.ir").value_or("") == "/a b/网#1?%.ir");
  CHECK(pathOf("file://localhost/网+100%").value_or("") == "/网+100%");
  CHECK(pathOf("file:/a/../b").value_or("") == "/b");
  for (const char* uri : {"untitled:1", "file://host/a", "file:///a%00b", "/a"}) CHECK(!pathOf(uri));
}

}  // namespace
}  // namespace irnav::lsp
