// No bytes may crash the decoder, as a stream or as one body. The filter for large messages must read a text
// as the JSON parser does, and URIs and columns must survive the way there and back.
#include <cstdint>

#include "frontends/lsp/codec.h"
#include "frontends/lsp/file_text.h"
#include "frontends/lsp/uri.h"
#include "fuzz/decoding.h"
#include "support/json.h"
#include "support/text.h"

namespace {

using namespace irnav;
using testing::require;

void checkStream(std::string_view bytes) {
  testing::decodeBothWays(lsp::Decoder({.bytes = 48, .bytesWithText = 400}), bytes);
  for (const lsp::Message& message : testing::decodeBothWays(lsp::Decoder(), bytes)) {
    if (message.kind != lsp::Message::Kind::Request) continue;
    const std::string reply = lsp::encodeResult(message.id, message.body);
    const auto decoded = testing::decodeInPieces(lsp::Decoder(), reply, reply.size());
    require(decoded.size() == 1 && decoded[0].id == message.id);
  }
}

void checkFilter(const std::string& escaped) {
  const std::string json = R"({"text":")" + escaped + R"("})";
  lsp::TextFilter filter;
  for (size_t at = 0; at < json.size(); at += 3) filter.add(std::string_view(json).substr(at, 3));
  Value parsed;
  try {
    parsed = parseJson(json);
  } catch (const BadRequest&) {
    return;
  }
  if (parsed.size() == 1 && !contains(escaped, {"\0", 1})) {
    require(filter.fingerprint() == lsp::fingerprintOf(parsed["text"].string()));
  }
}

void checkColumns(const std::string& text) {
  const lsp::FileText file(Source::fromText(text), Task());
  for (uint32_t byte = 0; byte <= file.lineBytes(0); ++byte) {
    const uint32_t start = file.toBytes(0, file.toUtf16(0, byte));  // of the character that holds the byte
    require(start <= byte && byte - start < 4);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  checkStream(bytes);
  checkStream("Content-Length: " + std::to_string(size) + "\r\n\r\n" + bytes);
  checkFilter(bytes);
  checkColumns(bytes);
  if (const auto path = lsp::pathOf("file:///" + bytes)) require(lsp::pathOf(lsp::uriOf(*path)) == path);
  return 0;
}
