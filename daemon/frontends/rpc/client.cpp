#include "frontends/rpc/client.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>

#include "frontends/rpc/codec.h"
#include "frontends/rpc/socket.h"
#include "support/error.h"

namespace irnav::rpc {

std::optional<Value> askDaemon(const std::string& socketPath, std::string_view method,
                               const Value& arguments) {
  const Descriptor daemon = connectTo(socketPath);
  if (!daemon.isOpen()) return std::nullopt;
  constexpr timeval kTimeout = {.tv_sec = 10};
  setsockopt(daemon.get(), SOL_SOCKET, SO_RCVTIMEO, &kTimeout, sizeof kTimeout);
  const std::string request = encodeRequest(1, method, arguments);
  send(daemon.get(), request.data(), request.size(), MSG_NOSIGNAL);

  Decoder decoder({.values = limits::kMessageBytes});
  std::array<char, 4096> buffer{};
  while (true) {
    if (std::optional<Message> reply = decoder.next()) {
      if (reply->kind != Message::Kind::Reply)
        throw Error(fmt::format("{} is not irnav's socket", socketPath));
      if (!reply->error.empty()) throw Error(reply->error);
      return std::move(reply->body);
    }
    const ssize_t count = recv(daemon.get(), buffer.data(), buffer.size(), 0);
    if (count <= 0) throw Error(fmt::format("the daemon on {} does not answer", socketPath));
    decoder.feed({buffer.data(), static_cast<size_t>(count)});
  }
}

}  // namespace irnav::rpc
