#include <fmt/format.h>

#include <list>
#include <random>

#include "frontends/loop/parcel.h"
#include "frontends/rpc/harness.h"
#include "support/error.h"

namespace irnav::testing {
namespace {

// Skips over a reply without keeping it, and gives the number of its bytes that came.
size_t drainReply(RpcClient& client) {
  client.stream().endOutput();
  size_t bytes = 0;
  for (std::string part; !(part = client.stream().read()).empty();) bytes += part.size();
  return bytes;
}

std::string noise(size_t size, std::mt19937& random) {
  std::string text(size, 0);
  for (char& each : text) each = static_cast<char>('a' + random() % 26);
  return text;
}

TEST_CASE("a parcel gives back its bytes in order, and keeps long ones small") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  Parcel parcel;
  std::string expected;
  for (const size_t size :
       {1UL, kPieceBytes - 1, kPieceBytes, 40 * kPieceBytes + 7, 0UL, 3UL, 9 * kPieceBytes}) {
    std::string bytes = noise(std::min<size_t>(size, 100), random);
    bytes.resize(size, '.');
    parcel.append(Parcel(bytes));
    parcel.append(bytes);
    expected += bytes + bytes;
  }
  CHECK(parcel.size() == expected.size());
  CHECK(parcel.memoryBytes() < expected.size() / 5);
  std::string taken;
  while (!parcel.empty()) taken += parcel.takePiece();
  CHECK((taken == expected));
  CHECK(parcel.memoryBytes() == 0);
}

TEST_CASE("long results for several clients stay within the memory limit and its margin") {
  const int nodes = isSanitized() ? 2000 : 20000;
  Daemon daemon({"--memory-limit", "10M"});
  const TempFolder dumps;
  const std::string text = dumpText("ReLU", nodes, 1);
  for (const char* name : {"00_a_0000.ir", "01_b_0001.ir"}) dumps.write(name, text);
  const std::string request = rpc::encodeRequest(1, "find", pathArgument(dumps.path()).set("op", "ReLU"));
  std::list<RpcClient> clients;
  for (int count = 0; count < 3; ++count) clients.emplace_back(daemon.connect()).stream().write(request);
  RpcClient deaf = daemon.connect();
  deaf.stream().write(request);

  const size_t bytes = drainReply(clients.front());
  CHECK(bytes > size_t{2} * nodes * 100);
  clients.pop_front();
  for (RpcClient& client : clients) CHECK(drainReply(client) == bytes);
  CHECK(drainReply(deaf) == bytes);
  // As structs, the rows of one reply alone would take 55 MB.
  if (!isSanitized()) CHECK(daemon.process.peakBytes() < 96 * limits::kMiB);
  daemon.checkCleanExit();
}

TEST_CASE("clients that leave too much unread are disconnected, and one that reads is not") {
  // Random names compress only to about 60%.
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::string text = "# IR entry: @main\nsubgraph @main() {\n";
  for (int node = 0; node < 500; ++node) text += fmt::format("  %{}(n) = {}()\n", node, noise(40000, random));
  const TempFolder dumps;
  const Value file = pathArgument(dumps.write("00_a_0000.ir", text + "  Return(%0)\n}\n"));

  Daemon daemon;
  RpcClient reader = daemon.connect();
  const size_t rows = reader.call("ops", file).body.size();
  REQUIRE(rows >= 500);
  const size_t descriptors = daemon.process.openDescriptors();
  std::list<RpcClient> deaf;
  for (int count = 0; count < 5; ++count) {
    deaf.emplace_back(daemon.connect()).stream().write(rpc::encodeRequest(1, "ops", file));
    deaf.back().stream().read();
  }
  waitUntil([&] { return daemon.process.openDescriptors() <= descriptors + 2; });
  CHECK(reader.call("ops", file).body.size() == rows);
  daemon.checkCleanExit();
}

}  // namespace
}  // namespace irnav::testing
