// msgpack-RPC messages to and from bytes. msgpack-c reserves whatever length a message declares, so five
// bytes could claim gigabytes: it only sees messages whose framing was walked and found complete.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frontends/loop/parcel.h"
#include "support/limits.h"
#include "support/writer.h"

namespace irnav::rpc {

struct Message {
  enum class Kind : uint8_t {
    Request,
    Reply,
    Notification,
    Invalid,  // the stream goes on after it
    Fatal,    // there is no telling where the next message starts
  };
  Kind kind = Kind::Invalid;
  Value id;  // null when it has none, or none that could be read
  std::string method;
  Value body;         // the one argument, or a reply's result
  std::string error;  // of a reply; or what is wrong with the message
};

class Decoder {
 public:
  struct Limits {
    size_t bytes = limits::kMessageBytes;
    size_t values = limits::kMessageValues;
  };
  Decoder() = default;
  explicit Decoder(Limits limits) : limits_(limits) {}

  void feed(std::string_view bytes);
  std::optional<Message> next();
  bool isMidMessage() const { return start_ < buffer_.size() || skipping_; }

 private:
  enum class Framing : uint8_t { Complete, Incomplete, TooLarge, Lost };
  Framing walk();
  void restart();

  Limits limits_;
  std::string buffer_;
  size_t start_ = 0;       // of the current message in buffer_
  size_t at_ = 0;          // how far it was walked; beyond the buffer while a string is arriving
  uint64_t pending_ = 1;   // values that it still lacks
  uint64_t values_ = 0;    // that it has so far
  uint64_t skipped_ = 0;   // bytes of it that were dropped
  bool skipping_ = false;  // it was refused, and only its end is sought
};

// Every string comes out as valid UTF-8.
std::string encode(const Value& value);
std::string encodeRequest(int64_t id, std::string_view method, const Value& argument);
std::string encodeResult(const Value& id, const Value& result);
Parcel packResult(const Value& id, const Writable& result);
std::string encodeFailure(const Value& id, const std::exception& error);
std::string encodeNotification(std::string_view method, const Value& argument);

}  // namespace irnav::rpc
