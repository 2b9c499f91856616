// JSON-RPC messages to and from bytes, in the protocol's Content-Length framing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frontends/loop/parcel.h"
#include "frontends/lsp/text_filter.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/writer.h"

namespace irnav::lsp {

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
  Cancelled = -32800,
  Failed = -32803,
};

class ProtocolError : public Error {
 public:
  ProtocolError(ErrorCode code, const std::string& message) : Error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

struct Message {
  enum class Kind : uint8_t {
    Request,
    Reply,
    Notification,
    Invalid,  // the stream goes on after it
    Fatal,    // there is no telling where the next message starts
  };
  Kind kind = Kind::Invalid;
  Value id;
  std::string method;
  Value body;                       // the parameters, or a reply's result
  std::optional<Fingerprint> text;  // of a large message, whose "text" is then empty
  std::string error;                // of a reply; or what is wrong with the message
  ErrorCode code = ErrorCode::InvalidRequest;
};

class Decoder {
 public:
  struct Limits {
    size_t bytes = limits::kMessageBytes;  // not counting a document's text
    size_t bytesWithText = limits::kLspMessageBytes;
  };
  Decoder() = default;
  explicit Decoder(Limits limits) : limits_(limits) {}

  void feed(std::string_view bytes);
  std::optional<Message> next();
  bool isMidMessage() const;

 private:
  enum class State : uint8_t { Header, Body, LargeBody, Skipping };

  std::string_view unread() const { return std::string_view(buffer_).substr(start_); }
  std::string_view takeBody();
  std::optional<Message> readHeader();
  std::optional<Message> readLargeBody();
  Message tooLarge();

  Limits limits_;
  State state_ = State::Header;
  std::string buffer_;
  size_t start_ = 0;
  uint64_t remaining_ = 0;  // of the body
  std::optional<TextFilter> filter_;
};

std::string encodeRequest(const Value& id, std::string_view method, const Value& parameters);
std::string encodeNotification(std::string_view method, const Value& parameters);
std::string encodeResult(const Value& id, const Value& result);
Parcel packResult(const Value& id, const Writable& result);
std::string encodeFailure(const Value& id, const std::exception& error);

}  // namespace irnav::lsp
