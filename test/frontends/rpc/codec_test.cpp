#include "frontends/rpc/codec.h"

#include "support/error.h"
#include "testing/testing.h"

namespace irnav::rpc {
namespace {

using namespace std::string_literals;
using Kind = Message::Kind;

std::vector<Message> decode(std::string_view bytes, size_t pieceBytes = SIZE_MAX) {
  Decoder decoder;
  std::vector<Message> messages;
  for (size_t at = 0; at < bytes.size(); at += std::min(pieceBytes, bytes.size())) {
    decoder.feed(bytes.substr(at, pieceBytes));
    while (auto message = decoder.next()) {
      messages.push_back(*message);
      if (message->kind == Kind::Fatal) return messages;
    }
  }
  return messages;
}

std::string hello() { return encodeRequest(9, "hello", Value::map()); }

TEST_CASE("messages are the same however they are split or joined") {
  const Value argument =
      Value::map({{"text", std::string(70000, 'x')},
                  {"all", Value::list({-1, 300, 70000, INT64_MIN, 0.5, true, {}, "网络"})}});
  const std::string bytes = encodeRequest(1, "a", argument) + encodeNotification("b", argument) + hello();
  const auto messages = decode(bytes, GENERATE(size_t{1}, 2, 7, 4096, SIZE_MAX));
  REQUIRE(messages.size() == 3);
  CHECK(messages[0].body == argument);
  CHECK(messages[1].kind == Kind::Notification);
  CHECK(messages[2].id == 9);
}

TEST_CASE("a wrong notification is passed over, since nothing may answer one") {
  const std::string bytes =
      GENERATE("\x93\x02\xB0nvim_error_event\x92\x01\xA1x"s, "\x93\x02\x07\x90"s, "\x92\x02\xA1x"s,
               "\x93\x02\xA1x"s + std::string(5000, '\x91') + "\x90",
               encodeNotification("x", Value::map({{"a", std::string(2 * limits::kMiB, 'x')}})));
  const auto messages = decode(bytes + hello(), GENERATE(size_t{1}, 4096));
  REQUIRE(messages.size() == 2);
  CHECK(messages[0].kind == Kind::Notification);
  CHECK(messages[1].id == 9);
}

TEST_CASE("a wrong message is refused, under its id if it has one, and the next is read") {
  const auto [bytes, id, cause] = GENERATE(table<std::string, Value, std::string>({
      {"\x2A", {}, "not a msgpack-RPC message"},
      {"\x93\x00\x05\xA1x"s, 5, "not a msgpack-RPC message"},
      {"\x94\x00\xA1i\xA1x\x90"s, {}, "id must be an integer"},
      {"\x94\x00\x05\x07\x90"s, 5, "name must be a string"},
      {"\x94\x00\x05\xA1x\x92\x01\x02"s, 5, "one map"},
      {"\x94\x00\x05\xA1x"s + std::string(5000, '\x91') + "\x90", 5, "nested too deeply"},
      {encodeRequest(5, "x", Value::map({{"a", std::string(2 * limits::kMiB, 'x')}})), 5, "too large"},
      {encodeRequest(5, "x", Value::map({{"a", Value::List(40000)}})), 5, "too large"},
  }));
  const auto messages = decode(bytes + hello(), 4096);
  REQUIRE(messages.size() == 2);
  CHECK(messages[0].kind == Kind::Invalid);
  CHECK(messages[0].id == id);
  CHECK(contains(messages[0].error, cause));
  CHECK(messages[1].method == "hello");
}

TEST_CASE("a declared length of gigabytes is refused from its first bytes") {
  const char tag = GENERATE('\xDD', '\xDF', '\xDB', '\xC6', '\xC9');
  const auto messages = decode("\x94\x00\x05\xA1x"s + tag + "\xFF\xFF\xFF\xFF");
  REQUIRE(messages.size() == 1);
  CHECK(messages[0].kind == Kind::Fatal);
  CHECK(messages[0].id == 5);
  CHECK(contains(messages[0].error, "too large"));
}

TEST_CASE("no arguments can be written in any of Lua's ways") {
  const std::string params = GENERATE(as<std::string>(), "\x90", "\x91\x90", "\x91\x80", "\x91\xC0");
  CHECK(decode("\x94\x00\x01\xA1x"s + params).at(0).body == Value::map());
}

TEST_CASE("errors have the one form that Neovim shows, and text is valid UTF-8") {
  CHECK(encodeFailure(3, BadRequest("no")) == "\x94\x01\x03\x92\x01\xA2no\xC0");
  CHECK(encodeFailure(3, Error("no")) == "\x94\x01\x03\x92\x00\xA2no\xC0"s);
  CHECK(encode("\xCD") == "\xA3\xEF\xBF\xBD");
}

}  // namespace
}  // namespace irnav::rpc
