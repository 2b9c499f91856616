// No bytes may crash the decoder, and what it accepts must come back unchanged from a reply.
#include <cstdint>

#include "frontends/rpc/codec.h"
#include "fuzz/decoding.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace irnav;
  using testing::require;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  testing::decodeBothWays(rpc::Decoder({.bytes = 48, .values = 16}),
                          bytes);  // limits within a fuzzer's reach
  for (const rpc::Message& message : testing::decodeBothWays(rpc::Decoder(), bytes)) {
    if (message.kind != rpc::Message::Kind::Request) continue;
    const std::string reply = rpc::encodeResult(message.id, message.body);
    const auto decoded = testing::decodeInPieces(rpc::Decoder(), reply, reply.size());
    require(decoded.size() == 1 && rpc::encodeResult(decoded[0].id, decoded[0].body) == reply);
  }
  return 0;
}
