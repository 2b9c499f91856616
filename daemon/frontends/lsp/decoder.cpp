#include <fmt/format.h>

#include <algorithm>

#include "frontends/lsp/codec.h"
#include "support/json.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

constexpr size_t kHeaderBytes = 4096;
// A message over the limit is refused and passed over. One that declares this many times more is garbage.
constexpr uint64_t kSkippableFactor = 8;

Message invalid(Value id, std::string error, ErrorCode code = ErrorCode::InvalidRequest) {
  return {.id = std::move(id), .error = std::move(error), .code = code};
}

Message fatal(std::string error) {
  return {.kind = Message::Kind::Fatal, .error = std::move(error), .code = ErrorCode::ParseError};
}

Value takeMember(Value& map, std::string_view key) {
  for (auto& [name, member] : map.mutableMembers()) {
    if (name == key) return std::move(member);
  }
  return {};
}

Message interpret(std::string_view json) {
  Value value;
  try {
    value = parseJson(json);
  } catch (const Error& error) {
    return invalid({}, error.what(), ErrorCode::ParseError);
  }
  if (!value.isMap()) return invalid({}, "a message must be a JSON object");
  const Value id = value["id"];
  if (!id.isNull() && !id.isInteger() && !id.isString()) {
    return invalid({}, "an id must be an integer or a string");
  }
  if (const std::string method = value["method"].string(); !method.empty()) {
    const auto kind = id.isNull() ? Message::Kind::Notification : Message::Kind::Request;
    return {kind, id, method, takeMember(value, "params")};
  }
  const auto isOutcome = [](const Value::Member& each) {
    return each.first == "result" || each.first == "error";
  };
  if (std::ranges::none_of(value.members(), isOutcome)) return invalid(id, "the message names no method");
  Message reply = {Message::Kind::Reply, id, {}, takeMember(value, "result")};
  if (value.has("error")) {
    reply.error = value["error"]["message"].string().empty() ? "failed" : value["error"]["message"].string();
    reply.code = static_cast<ErrorCode>(value["error"]["code"].integer());
  }
  return reply;
}

}  // namespace

void Decoder::feed(std::string_view bytes) {
  buffer_.erase(0, start_);
  start_ = 0;
  buffer_ += bytes;
}

bool Decoder::isMidMessage() const { return state_ != State::Header || !trim(unread()).empty(); }

std::optional<Message> Decoder::next() {
  if (state_ == State::Skipping) {
    takeBody();
    if (remaining_ > 0) return std::nullopt;
    state_ = State::Header;
  }
  if (state_ == State::Header) {
    if (auto refusal = readHeader()) return refusal;
  }
  if (state_ == State::LargeBody) return readLargeBody();
  if (state_ != State::Body || unread().size() < remaining_) return std::nullopt;
  state_ = State::Header;
  return interpret(takeBody());
}

std::string_view Decoder::takeBody() {
  const std::string_view bytes = unread().substr(0, remaining_);
  start_ += bytes.size();
  remaining_ -= bytes.size();
  return bytes;
}

// Gives a message only when it refuses the header.
std::optional<Message> Decoder::readHeader() {
  start_ = buffer_.size() - trimLeft(unread()).size();  // some clients end a body with a newline
  const std::string_view head = unread().substr(0, kHeaderBytes);
  std::optional<int64_t> length;
  size_t at = 0;
  while (true) {
    const size_t end = head.find('\n', at);
    if (end == std::string_view::npos) {
      if (head.size() < kHeaderBytes && !head.starts_with('{')) return std::nullopt;
      break;
    }
    const std::string line = lowerCase(trim(head.substr(at, end - at)));
    at = end + 1;
    if (line.empty() && length) {
      start_ += at;
      remaining_ = static_cast<uint64_t>(*length);
      if (remaining_ > limits_.bytesWithText) return tooLarge();
      state_ = remaining_ > limits_.bytes ? State::LargeBody : State::Body;
      return std::nullopt;
    }
    if (!contains(line, ":")) break;
    if (std::string_view value = line; consume(value, "content-length:")) {
      length = parseInteger(trim(value));
      if (length.value_or(-1) < 0) return fatal("Content-Length must be a number of bytes");
    }
  }
  return fatal("the input is not the Language Server Protocol: a message must start with Content-Length");
}

std::optional<Message> Decoder::readLargeBody() {
  TextFilter& filter = filter_ ? *filter_ : filter_.emplace();
  filter.add(takeBody());
  if (filter.json().size() > limits_.bytes) return tooLarge();
  if (remaining_ > 0) return std::nullopt;
  Message message = interpret(filter.json());
  message.text = filter.fingerprint();
  filter_.reset();
  state_ = State::Header;
  return message;
}

Message Decoder::tooLarge() {
  const std::string error = fmt::format("the message is too large: the limit is {}, or {} with a file's text",
                                        humanBytes(limits_.bytes), humanBytes(limits_.bytesWithText));
  filter_.reset();
  state_ = State::Skipping;
  return remaining_ > limits_.bytesWithText * kSkippableFactor ? fatal(error) : invalid({}, error);
}

}  // namespace irnav::lsp
