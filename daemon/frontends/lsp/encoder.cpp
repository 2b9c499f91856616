#include <fmt/format.h>

#include "frontends/lsp/codec.h"
#include "support/json.h"

namespace irnav::lsp {
namespace {

std::string headerFor(size_t length) { return fmt::format("Content-Length: {}\r\n\r\n", length); }

// The payload is spliced in as text, which saves copying a large result.
std::string framed(Value envelope, std::string_view key, const Value& payload) {
  std::string json = toJson(envelope.set("jsonrpc", "2.0"));
  json.pop_back();
  json += fmt::format(R"(,"{}":{}}})", key, toJson(payload));
  return headerFor(json.size()) + json;
}

ErrorCode codeOf(const std::exception& error) {
  if (const auto* known = dynamic_cast<const ProtocolError*>(&error)) return known->code();
  if (dynamic_cast<const Cancelled*>(&error) != nullptr) return ErrorCode::Cancelled;
  return dynamic_cast<const BadRequest*>(&error) != nullptr ? ErrorCode::InvalidParams : ErrorCode::Failed;
}

}  // namespace

std::string encodeRequest(const Value& id, std::string_view method, const Value& parameters) {
  return framed(Value::map({{"id", id}, {"method", method}}), "params", parameters);
}

std::string encodeNotification(std::string_view method, const Value& parameters) {
  return framed(Value::map({{"method", method}}), "params", parameters);
}

std::string encodeResult(const Value& id, const Value& result) {
  return framed(Value::map({{"id", id}}), "result", result);
}

Parcel packResult(const Value& id, const Writable& result) {
  Parcel body(fmt::format(R"({{"id":{},"jsonrpc":"2.0","result":)", toJson(id)));
  writeJson(result, [&](std::string_view bytes) { body.append(bytes); });
  body.append("}");
  Parcel message(headerFor(body.size()));
  message.append(std::move(body));
  return message;
}

std::string encodeFailure(const Value& id, const std::exception& error) {
  return framed(Value::map({{"id", id}}), "error",
                Value::map({{"code", static_cast<int>(codeOf(error))}, {"message", error.what()}}));
}

}  // namespace irnav::lsp
