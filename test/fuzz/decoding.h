// What the fuzzers of both protocols check: how bytes are cut into reads must not change what they mean.
#pragma once

#include <cstdlib>
#include <string_view>
#include <vector>

#include "support/hash.h"

namespace irnav::testing {

inline void require(bool condition) {
  if (!condition) std::abort();
}

template <typename Decoder>
auto decodeInPieces(Decoder decoder, std::string_view bytes, size_t pieceBytes) {
  using Message = decltype(decoder.next())::value_type;
  std::vector<Message> messages;
  for (size_t at = 0; at < bytes.size(); at += pieceBytes) {
    decoder.feed(bytes.substr(at, pieceBytes));
    while (auto message = decoder.next()) {
      messages.push_back(std::move(*message));
      if (messages.back().kind == Message::Kind::Fatal) return messages;
    }
  }
  return messages;
}

template <typename Decoder>
auto decodeBothWays(const Decoder& fresh, std::string_view bytes) {
  auto whole = decodeInPieces(fresh, bytes, bytes.size());
  const auto pieces = decodeInPieces(fresh, bytes, 1 + hashOf(bytes) % 7);
  require(whole.size() == pieces.size());
  for (size_t at = 0; at < whole.size(); ++at) {
    require(whole[at].kind == pieces[at].kind && whole[at].id == pieces[at].id);
    require(whole[at].method == pieces[at].method && whole[at].body == pieces[at].body);
  }
  return whole;
}

}  // namespace irnav::testing
