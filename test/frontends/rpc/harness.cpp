#include "harness.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontends/rpc/socket.h"
#include "support/error.h"

namespace irnav::testing {
namespace {

std::vector<std::string> serveArguments(const std::string& socket, std::vector<std::string> options) {
  options.insert(options.begin(), {"serve", "--socket", socket});
  return options;
}

}  // namespace

std::optional<rpc::Message> RpcClient::next() {
  while (true) {
    if (auto message = decoder_.next()) return message;
    const std::string bytes = stream_.read();
    if (bytes.empty()) return std::nullopt;
    decoder_.feed(bytes);
  }
}

rpc::Message RpcClient::nextReply() {
  while (auto message = next()) {
    if (message->kind == rpc::Message::Kind::Reply) return std::move(*message);
    notifications.push_back(std::move(*message));
  }
  throw Error("the daemon closed the connection");
}

rpc::Message RpcClient::call(std::string_view method, const Value& argument) {
  stream_.write(rpc::encodeRequest(++lastId_, method, argument));
  rpc::Message reply = nextReply();
  if (reply.id != Value(lastId_))
    throw Error(fmt::format("a reply to {}: {}", toJson(reply.id), reply.error));
  return reply;
}

Value RpcClient::awaitNotification(std::string_view method) {
  while (true) {
    const auto found = std::ranges::find(notifications, method, &rpc::Message::method);
    if (found != notifications.end()) {
      Value body = found->body;
      notifications.erase(found);
      return body;
    }
    auto message = next();
    if (!message) throw Error("the daemon closed the connection");
    notifications.push_back(std::move(*message));
  }
}

Daemon::Daemon(const std::vector<std::string>& options) : process(serveArguments(socket, options)) {}

RpcClient Daemon::connect() const { return connectWhenListening(socket); }

void Daemon::checkCleanExit() {
  process.signal(SIGTERM);
  CHECK(process.wait() == 0);
  CHECK_THAT(process.errors(), Catch::Matchers::Equals(""));
  CHECK(!stampOf(socket));
}

RpcClient connectWhenListening(const std::string& socket) {
  Descriptor connected;
  waitUntil([&] { return (connected = rpc::connectTo(socket)).isOpen(); });
  return RpcClient(Stream(std::move(connected)));
}

std::string dumpText(std::string_view op, int nodes, int returned) {
  std::string text =
      "# IR entry: @main\n# Total subgraphs: 1\n\n# Params:\n%para1_x: <Tensor[Float32], (2)>\n\n"
      "subgraph @main() {\n";
  for (int node = 0; node < nodes; ++node) {
    text += fmt::format("  %{}(n) = {}({})\n", node, op, node == 0 ? "%para1_x" : "%0");
  }
  return text + fmt::format("  Return(%{})\n}}\n", returned);
}

}  // namespace irnav::testing
