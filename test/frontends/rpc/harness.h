#pragma once

#include <csignal>
#include <string>
#include <vector>

#include "frontends/rpc/codec.h"
#include "testing/process.h"
#include "testing/testing.h"

namespace irnav::testing {

class RpcClient {
 public:
  explicit RpcClient(Stream stream) : stream_(std::move(stream)) {}

  Stream& stream() { return stream_; }
  std::optional<rpc::Message> next();  // nothing at the end of the stream
  rpc::Message nextReply();            // keeps the notifications that come before it
  rpc::Message call(std::string_view method, const Value& argument = Value::map());
  Value awaitNotification(std::string_view method);

  std::vector<rpc::Message> notifications;

 private:
  Stream stream_;
  rpc::Decoder decoder_{{.bytes = 256 * limits::kMiB, .values = 16 * limits::kMiB}};
  int64_t lastId_ = 1000000;
};

// `irnav serve --socket` in a folder of its own.
class Daemon {
 public:
  explicit Daemon(const std::vector<std::string>& options = {});

  RpcClient connect() const;
  // Ends it as a system would, and checks that it went cleanly. That is also where a sanitizer reports.
  void checkCleanExit();

  TempFolder folder;
  std::string socket = folder.path("daemon.sock");
  Process process;
};

RpcClient connectWhenListening(const std::string& socket);

// One graph. %N is on line kFirstNodeLine + N and uses %0; the Return comes after the last.
constexpr int kFirstNodeLine = 8;
constexpr int kReturnOperandColumn = 10;
std::string dumpText(std::string_view op, int nodes, int returned);

inline Value pathArgument(const std::string& path) { return Value::map({{"path", path}}); }

}  // namespace irnav::testing
