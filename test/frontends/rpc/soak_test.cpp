// 32 clients ask about files that a writer keeps replacing. Each version of a file has its number in its
// operator and its own right answers, so a stale answer or one that mixes two versions shows.
#include <fmt/format.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <random>
#include <thread>

#include "harness.h"

namespace irnav::testing {
namespace {

constexpr int kClients = 32;
constexpr int kFiles = 8;
constexpr int kNodes = 10;
constexpr int kRequestsPerConnection = 125;

std::string opOf(int64_t version) { return fmt::format("Op{:07}", version); }
int returnedBy(int64_t version) { return static_cast<int>(1 + version % (kNodes - 1)); }

// Half the files are replaced in one step, the others truncated and written as a compiler does.
class LiveFolder {
 public:
  LiveFolder() {
    for (int file = 0; file < kFiles; ++file) rewrite(file);
  }

  std::string path(int file) const { return folder_.path("dump/" + nameOf(file)); }
  int64_t started(int file) const { return started_.at(file); }
  int64_t finished(int file) const { return finished_.at(file); }
  static bool isWrittenInPlace(int file) { return file % 2 == 0; }

  void rewrite(int file) {
    const int64_t version = ++started_.at(file);
    const std::string text = dumpText(opOf(version), kNodes, returnedBy(version));
    if (isWrittenInPlace(file)) {
      folder_.write("dump/" + nameOf(file), text);
    } else {
      std::rename(folder_.write("new", text).c_str(), path(file).c_str());
    }
    finished_.at(file) = version;
  }

  // Under ever new names, which the daemon must forget again.
  void replaceExtraFile() {
    std::remove(extra_.c_str());
    extra_ = folder_.write("dump/" + nameOf(kFiles + ++extras_), dumpText("Extra", 2, 1));
  }

 private:
  static std::string nameOf(int file) { return fmt::format("{0:02}_pass_{0:04}.ir", file); }

  TempFolder folder_;
  std::array<std::atomic<int64_t>, kFiles> started_{};
  std::array<std::atomic<int64_t>, kFiles> finished_{};
  std::string extra_;
  int extras_ = 0;
};

bool isAnswerOf(int64_t version, std::string_view method, const Value& answer) {
  const std::string op = opOf(version);
  if (method == "references") {
    for (int node = 1; node < kNodes; ++node) {
      const Value& use = answer.at(node - 1);
      if (use["line"] != kFirstNodeLine + node || use["text"] != fmt::format("%{} = {}(%0)", node, op))
        return false;
    }
    return answer.size() == kNodes - 1;
  }
  const Value& node = method == "describe" ? answer : answer.at(0);
  return node["line"] == kFirstNodeLine + returnedBy(version) && contains(node["text"].string(), op);
}

// What is wrong with the answer to one random question, or "".
std::string askOnce(RpcClient& client, const LiveFolder& folder, std::mt19937& random) {
  constexpr std::array kMethods = {"definition", "references", "describe"};
  const std::string_view method = kMethods.at(random() % kMethods.size());
  const auto file = static_cast<int>(random() % kFiles);
  const Value place = method == "references"
                          ? position(folder.path(file), kFirstNodeLine)
                          : position(folder.path(file), kFirstNodeLine + kNodes, kReturnOperandColumn);
  const int64_t oldest = folder.finished(file);
  const rpc::Message reply = client.call(method, place);
  const int64_t newest = folder.started(file);
  client.notifications.clear();
  for (int64_t version = oldest; version <= newest; ++version) {
    if (isAnswerOf(version, method, reply.body) &&
        (reply.body.isMap() || reply.body.at(0)["path"] == place["path"])) {
      return {};
    }
  }
  const bool metTruncatedFile = LiveFolder::isWrittenInPlace(file) && newest > oldest;
  if (metTruncatedFile && contains(reply.error, folder.path(file))) return {};
  return fmt::format("{} of versions {} to {} of {} gave {} {}", method, oldest, newest, folder.path(file),
                     toJson(reply.body), reply.error);
}

class Soak {
 public:
  // Every client connects that many times, and asks kRequestsPerConnection questions each time.
  void run(int connections) {
    std::atomic<int> running = kClients;
    std::vector<std::jthread> clients;
    clients.reserve(kClients);
    for (int client = 0; client < kClients; ++client) {
      clients.emplace_back([&, seed = ++seeds_] {
        std::mt19937 random(seed);
        for (int round = 0; round < connections; ++round) converse(random);
        --running;
      });
    }
    for (; running > 0; ++rewrites) {
      folder_.rewrite(rewrites % kFiles);
      if (rewrites % kFiles == 0) folder_.replaceExtraFile();
      usleep(2000);
    }
  }

  Daemon daemon;
  std::vector<std::string> faults;
  std::atomic<int> requests = 0;
  int rewrites = 0;

 private:
  void converse(std::mt19937& random) {
    try {
      RpcClient client = daemon.connect();
      client.call("subscribe", pathArgument(std::string(parentPath(folder_.path(0)))));
      for (int count = 0; count < kRequestsPerConnection; ++count, ++requests) {
        note(askOnce(client, folder_, random));
      }
    } catch (const std::exception& error) {
      note(error.what());
    }
  }

  void note(const std::string& fault) {
    const std::scoped_lock lock(mutex_);
    if (!fault.empty() && faults.size() < 5) faults.push_back(fault);
  }

  LiveFolder folder_;
  std::mutex mutex_;
  unsigned seeds_ = 0;
};

TEST_CASE("32 clients get 100,000 right answers while the folder is rewritten", "[soak]") {
  const int warmUp = isSanitized() ? 1 : 5;
  Soak soak;
  soak.run(warmUp);
  RpcClient observer = soak.daemon.connect();
  observer.call("hello");
  const size_t descriptors = soak.daemon.process.openDescriptors();
  const size_t memory = soak.daemon.process.residentBytes();

  soak.run(4 * warmUp);
  CAPTURE(soak.faults);
  CHECK(soak.faults.empty());
  CHECK(soak.requests == (isSanitized() ? 20000 : 100000));
  CHECK(soak.rewrites > 10 * kFiles);
  CAPTURE(descriptors, soak.rewrites);
  waitUntil([&] { return soak.daemon.process.openDescriptors() <= descriptors; });
  // 80,000 requests that each lost 100 bytes would be over this.
  if (!isSanitized()) CHECK(soak.daemon.process.residentBytes() < memory + 6 * limits::kMiB);
  soak.daemon.checkCleanExit();
}

}  // namespace
}  // namespace irnav::testing
