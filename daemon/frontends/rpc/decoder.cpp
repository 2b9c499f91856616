#include <fmt/format.h>
#include <msgpack.h>

#include <algorithm>
#include <span>

#include "frontends/rpc/codec.h"
#include "support/text.h"

namespace irnav::rpc {
namespace {

// A message over the limit is refused and passed over. One that declares this many times more is garbage.
constexpr uint64_t kSkippableFactor = 64;
constexpr uint8_t kUnusedTag = 0xC1;

// How a value goes on after its first byte.
struct Layout {
  size_t lengthBytes = 0;  // of the length field, if it has one
  uint64_t length = 0;     // if that is in the first byte
  size_t fixedBytes = 0;
  size_t valuesPerUnit = 0;  // 1 for a list, 2 for a map; 0 when the length counts bytes
};

Layout layoutOf(uint8_t tag) {
  const auto width = [tag](uint8_t first) { return size_t{1} << static_cast<unsigned>(tag - first); };
  if (tag < 0x80 || tag >= 0xE0) return {};
  if (tag < 0x90) return {.length = tag & 0x0FU, .valuesPerUnit = 2};
  if (tag < 0xA0) return {.length = tag & 0x0FU, .valuesPerUnit = 1};
  if (tag < 0xC0) return {.length = tag & 0x1FU};
  if (tag < 0xC4) return {};                                             // nil, booleans
  if (tag < 0xC7) return {.lengthBytes = width(0xC4)};                   // bin
  if (tag < 0xCA) return {.lengthBytes = width(0xC7), .fixedBytes = 1};  // ext
  if (tag < 0xCC) return {.fixedBytes = 4 * width(0xCA)};                // float
  if (tag < 0xD0) return {.fixedBytes = width(0xCC)};                    // uint
  if (tag < 0xD4) return {.fixedBytes = width(0xD0)};                    // int
  if (tag < 0xD9) return {.fixedBytes = 1 + width(0xD4)};                // fixext
  if (tag < 0xDC) return {.lengthBytes = width(0xD9)};                   // str
  if (tag < 0xDE) return {.lengthBytes = 2 * width(0xDC), .valuesPerUnit = 1};
  return {.lengthBytes = 2 * width(0xDE), .valuesPerUnit = 2};
}

uint64_t bigEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<uint8_t>(byte);
  return number;
}

// NOLINTBEGIN(cppcoreguidelines-pro-type-union-access)
Value toValue(const msgpack_object& object) {
  Value value;
  switch (object.type) {
    case MSGPACK_OBJECT_BOOLEAN:
      return object.via.boolean;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
      return std::min<uint64_t>(object.via.u64, INT64_MAX);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
      return object.via.i64;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
      return object.via.f64;
    case MSGPACK_OBJECT_STR:
      return std::string_view(object.via.str.ptr, object.via.str.size);
    case MSGPACK_OBJECT_BIN:
      return std::string_view(object.via.bin.ptr, object.via.bin.size);
    case MSGPACK_OBJECT_ARRAY:
      value.mutableItems().reserve(object.via.array.size);
      for (const auto& item : std::span(object.via.array.ptr, object.via.array.size))
        value.push(toValue(item));
      return value;
    case MSGPACK_OBJECT_MAP:
      value.mutableMembers().reserve(object.via.map.size);
      for (const auto& member : std::span(object.via.map.ptr, object.via.map.size)) {
        value.mutableMembers().emplace_back(toValue(member.key).string(), toValue(member.val));
      }
      return value;
    default:
      return value;
  }
}
// NOLINTEND(cppcoreguidelines-pro-type-union-access)

// `bytes` must be one whole value. Fails when it is nested deeper than msgpack-c's fixed stack.
std::optional<Value> unpack(std::string_view bytes) {
  msgpack_unpacked unpacked;
  msgpack_unpacked_init(&unpacked);
  size_t offset = 0;
  std::optional<Value> value;
  if (msgpack_unpack_next(&unpacked, bytes.data(), bytes.size(), &offset) == MSGPACK_UNPACK_SUCCESS) {
    value = toValue(unpacked.data);
  }
  msgpack_unpacked_destroy(&unpacked);
  return value;
}

// From the start of a request that cannot be read as a whole.
Value requestId(std::string_view bytes) {
  if (!consume(bytes, {"\x94\x00", 2}) || bytes.empty()) return {};
  const auto tag = static_cast<uint8_t>(bytes.front());
  const bool isInteger = tag < 0x80 || (tag >= 0xCC && tag < 0xD4);
  return isInteger ? unpack(bytes.substr(0, 1 + layoutOf(tag).fixedBytes)).value_or(Value()) : Value();
}

Message invalid(Value id, std::string error) { return {.id = std::move(id), .error = std::move(error)}; }

// Only a request may be answered. Neovim closes its channel on a reply that it did not ask for, and it sends
// notifications of its own, in another form than ours.
Message unlessNotification(Message message, std::string_view bytes) {
  const bool isShortList = bytes.size() > 1 && (static_cast<uint8_t>(bytes[0]) & 0xF0U) == 0x90U;
  if (message.kind != Message::Kind::Invalid || !isShortList || bytes[1] != 2) return message;
  return {.kind = Message::Kind::Notification};
}

Message callFrom(Message::Kind kind, const Value& id, const Value& method, Value& params) {
  if (!method.isString()) return invalid(id, "the method's name must be a string");
  // Lua cannot tell an empty map from an empty list.
  const bool isEmpty = params.at(0).isNull() || params.at(0) == Value::list();
  if (!params.isList() || params.size() > 1 || !(isEmpty || params.at(0).isMap())) {
    return invalid(id, "params must be a list that holds one map of arguments");
  }
  return {kind, id, method.string(), isEmpty ? Value::map() : std::move(params.mutableItems()[0])};
}

Message interpret(std::string_view bytes) {
  std::optional<Value> value = unpack(bytes);
  if (!value) return invalid(requestId(bytes), "the message is nested too deeply");
  Value::List& parts = value->mutableItems();
  const int64_t type = !parts.empty() && parts[0].isInteger() ? parts[0].integer() : -1;
  if (type == 0 && parts.size() == 4) {
    if (!parts[1].isInteger()) return invalid({}, "a request's id must be an integer");
    return callFrom(Message::Kind::Request, parts[1], parts[2], parts[3]);
  }
  if (type == 1 && parts.size() == 4) {
    return {Message::Kind::Reply, parts[1], {}, std::move(parts[3]), parts[2].at(1).string()};
  }
  if (type == 2 && parts.size() == 3) return callFrom(Message::Kind::Notification, {}, parts[1], parts[2]);
  return invalid(type == 0 && value->at(1).isInteger() ? parts[1] : Value(),
                 "not a msgpack-RPC message: expected [0, id, method, params] or [2, method, params]");
}

}  // namespace

void Decoder::feed(std::string_view bytes) {
  const size_t done = skipping_ ? std::min(at_, buffer_.size()) : start_;
  skipped_ += done - start_;
  buffer_.erase(0, done);
  at_ -= done;
  start_ = 0;
  buffer_ += bytes;
}

// Goes on where it stopped, so a message that arrives byte by byte is still walked once.
Decoder::Framing Decoder::walk() {
  while (true) {
    const uint64_t leastBytes = skipped_ + (at_ - start_) + pending_;
    if (leastBytes > limits_.bytes * kSkippableFactor) return Framing::Lost;
    if (!skipping_ && (leastBytes > limits_.bytes || values_ + pending_ > limits_.values)) {
      return Framing::TooLarge;
    }
    if (pending_ == 0 && at_ <= buffer_.size()) return Framing::Complete;
    if (at_ >= buffer_.size()) return Framing::Incomplete;
    const auto tag = static_cast<uint8_t>(buffer_[at_]);
    if (tag == kUnusedTag) return Framing::Lost;
    const Layout layout = layoutOf(tag);
    if (at_ + 1 + layout.lengthBytes > buffer_.size()) return Framing::Incomplete;
    const uint64_t length = layout.length + bigEndian({&buffer_[at_ + 1], layout.lengthBytes});
    at_ += 1 + layout.lengthBytes + layout.fixedBytes + (layout.valuesPerUnit == 0 ? length : 0);
    pending_ += length * layout.valuesPerUnit - 1;
    ++values_;
  }
}

void Decoder::restart() {
  start_ = at_;
  pending_ = 1;
  values_ = 0;
  skipped_ = 0;
  skipping_ = false;
}

std::optional<Message> Decoder::next() {
  Framing framing = walk();
  if (framing == Framing::Complete && skipping_) {
    restart();
    framing = walk();
  }
  if (framing == Framing::Incomplete) return std::nullopt;
  const std::string_view bytes = std::string_view(buffer_).substr(start_, at_ - start_);
  if (framing == Framing::Complete) {
    restart();
    return unlessNotification(interpret(bytes), bytes);
  }
  Message refusal = invalid(skipping_ ? Value() : requestId(bytes),
                            fmt::format("the message is too large: the limit is {} and {} values",
                                        humanBytes(limits_.bytes), limits_.values));
  if (framing == Framing::Lost) {
    refusal.kind = Message::Kind::Fatal;
    if (at_ < buffer_.size() && static_cast<uint8_t>(buffer_[at_]) == kUnusedTag) {
      refusal.error = "the input is not MessagePack";
    }
  }
  skipping_ = true;
  return unlessNotification(std::move(refusal), bytes);
}

}  // namespace irnav::rpc
