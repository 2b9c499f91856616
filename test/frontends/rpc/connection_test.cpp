#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <thread>

#include "harness.h"

namespace irnav::testing {
namespace {

using namespace std::string_literals;
using rpc::encodeRequest;

std::string hello(int id) { return encodeRequest(id, "hello", Value::map()); }

std::string repeated(const std::string& bytes, size_t count) {
  std::string all;
  while (count-- > 0) all += bytes;
  return all;
}

void writeStages(const TempFolder& dumps, int count) {
  for (int at = 0; at < count; ++at) {
    dumps.write(fmt::format("{0:02}_pass_{0:04}.ir", at), dumpText("ReLU", 200 + at, 1));
  }
}

TEST_CASE("serve --stdio answers as a direct call does, and ends with its input") {
  Process process({"serve", "--stdio"});
  RpcClient client(std::move(process.stream()));
  const Value place = position(example("lenet/dump/opt_pass_2_opt_a_0016.ir"), 275, 41);
  CHECK(client.call("hello").body == ask("hello", Value::map()));
  CHECK(client.call("definition", place).body.at(0)["text"].string().starts_with("%14 = "));
  CHECK(client.call("references", place).body == ask("references", place));

  client.stream().write(encodeRequest(7, "index", pathArgument(example("lenet/dump"))));
  client.stream().endOutput();
  CHECK(client.nextReply().body["files"].integer() > 100);
  CHECK(process.wait() == 0);
}

TEST_CASE("standard streams can be files or /dev/null") {
  const TempFolder folder;
  CHECK(Process({"serve", "--stdio"}, {.inputFile = "/dev/null", .outputFile = "/dev/null"}).wait() == 0);

  const std::string reply = rpc::encodeResult(1, ask("hello", Value::map()));
  const std::string input = folder.write("in", repeated(hello(1), 3000));
  CHECK(Process({"serve", "--stdio"}, {.inputFile = input, .outputFile = folder.path("out")}).wait() == 0);
  CHECK((readFile(folder.path("out")) == repeated(reply, 3000)));

  Process truncated({"serve", "--stdio"},
                    {.inputFile = folder.write("cut", hello(1) + hello(2).substr(0, 5))});
  CHECK(truncated.output() == reply);
  CHECK(truncated.wait() == 2);
  CHECK(contains(truncated.errors(), "in the middle of a message"));
}

TEST_CASE("bad requests get one clear message, and the daemon goes on") {
  Daemon daemon;
  const TempFolder dumps;
  RpcClient client = daemon.connect();
  CHECK(contains(client.call("definitoin").error, "did you mean 'definition'"));
  CHECK(contains(client.call("definition", Value::map({{"path", 3}})).error, "'path' must be a path"));
  CHECK(contains(client.call("index", pathArgument(dumps.path("none"))).error, "no such file"));
  CHECK(contains(client.call("subscribe", pathArgument(dumps.path("none"))).error, "no such file"));
  CHECK(contains(client.call("subscribe").error, "takes one argument"));
  CHECK(contains(client.call("check", pathArgument(dumps.write("a.txt", "text"))).error, "a.txt"));

  client.stream().write("some stray text\n" + hello(1));
  CHECK(contains(client.nextReply().error, "not a msgpack-RPC message"));
  CHECK(client.nextReply().id == 1);
  daemon.checkCleanExit();
}

TEST_CASE("a client that breaks the framing loses only its own connection") {
  Daemon daemon;
  RpcClient other = daemon.connect();
  RpcClient client = daemon.connect();
  client.stream().write(GENERATE("\xDD\xFF\xFF\xFF\xFF"s, "\xC1"s));
  CHECK(!client.nextReply().error.empty());
  CHECK(!client.next());
  CHECK(other.call("hello").body.has("version"));
  daemon.checkCleanExit();
}

TEST_CASE("requests beyond the limit in flight wait, and each is answered once") {
  Daemon daemon;
  RpcClient client = daemon.connect();
  constexpr int kCount = 4 * limits::kRequestsInFlight;
  std::string requests;
  for (int id = 0; id < kCount; ++id) requests += hello(id);
  client.stream().write(requests);
  std::set<int64_t> answered;
  for (int count = 0; count < kCount; ++count) answered.insert(client.nextReply().id.integer());
  CHECK(answered.size() == kCount);
  daemon.checkCleanExit();
}

TEST_CASE("a client that never reads is not read from, and others are served") {
  Daemon daemon;
  const TempFolder dumps;
  const Value place = position(dumps.write("00_a_0000.ir", dumpText("ReLU", 500, 1)), kFirstNodeLine);
  RpcClient other = daemon.connect();
  const size_t before = daemon.process.residentBytes();
  RpcClient deaf = daemon.connect();
  const std::string flood = repeated(encodeRequest(1, "references", place), 100000);  // 5 GB of replies
  CHECK(deaf.stream().writeUntilFull(flood) < flood.size() / 10);
  CHECK(other.call("references", place).body.size() == 499);
  if (!isSanitized()) CHECK(daemon.process.residentBytes() < before + 64 * limits::kMiB);
  CHECK(deaf.nextReply().body.size() == 499);
  daemon.checkCleanExit();
}

TEST_CASE("clients that die mid-message or mid-reply leave nothing behind") {
  Daemon daemon;
  const TempFolder dumps;
  const Value place = position(dumps.write("00_a_0000.ir", dumpText("ReLU", 5000, 1)), kFirstNodeLine);
  RpcClient other = daemon.connect();
  other.call("subscribe", pathArgument(dumps.path()));
  const size_t descriptors = daemon.process.openDescriptors();
  for (int round = 0; round < 5; ++round) {
    daemon.connect().stream().write(hello(1).substr(0, 5));
    RpcClient client = daemon.connect();
    client.call("subscribe", pathArgument(dumps.path()));
    client.stream().write(repeated(encodeRequest(1, "references", place), 10));
    client.stream().read();
  }
  CHECK(other.call("references", place).body.size() == 4999);
  waitUntil([&] { return daemon.process.openDescriptors() <= descriptors; });
  daemon.checkCleanExit();
}

TEST_CASE("a query goes ahead of indexing, and indexing can be cancelled") {
  Daemon daemon;
  const TempFolder dumps;
  writeStages(dumps, 100);
  RpcClient client = daemon.connect();
  constexpr int kIndexRequests = 200;
  std::string bytes;
  for (int id = 1; id <= kIndexRequests; ++id)
    bytes += encodeRequest(id, "index", pathArgument(dumps.path()));
  bytes += encodeRequest(0, "definition", position(dumps.path("00_pass_0000.ir"), kFirstNodeLine));
  bytes += rpc::encodeNotification("cancel", Value::map({{"id", kIndexRequests}}));
  bytes += rpc::encodeNotification("cancel", Value::map({{"id", 9999}}));
  client.stream().write(bytes);

  std::vector<int64_t> answered;
  for (int count = 0; count <= kIndexRequests; ++count) {
    const rpc::Message reply = client.nextReply();
    CHECK(reply.error == (reply.id == kIndexRequests ? "cancelled" : ""));
    if (reply.error.empty()) answered.push_back(reply.id.integer());
  }
  CHECK(answered.back() != 0);
  daemon.checkCleanExit();
}

TEST_CASE("only subscribers hear of progress and warnings") {
  Daemon daemon;
  const TempFolder dumps;
  writeStages(dumps, 20);
  Value cut = pathArgument(dumps.path("00_pass_0000.ir"));
  cut.set("op", "ReLU").set("limit", 1);
  RpcClient client = daemon.connect();
  client.call("index", pathArgument(dumps.path()));
  client.call("find", cut);
  CHECK(client.notifications.empty());

  CHECK(client.call("subscribe", pathArgument(dumps.path())).body == pathArgument(dumps.path()));
  Value progress;
  while (progress["done"] != 20) progress = client.awaitNotification("progress");
  CHECK(progress["path"] == dumps.path());
  CHECK(progress["total"] == 20);

  const Value indexId = client.call("index", pathArgument(dumps.path())).id;
  CHECK(std::ranges::any_of(client.notifications, [&](auto& each) { return each.body["id"] == indexId; }));
  const Value findId = client.call("find", cut).id;
  const Value warning = client.awaitNotification("warning");
  CHECK(warning["id"] == findId);
  CHECK(contains(warning["message"].string(), "the list is cut"));
  daemon.checkCleanExit();
}

TEST_CASE("after a change, only the files that changed are indexed") {
  Daemon daemon;
  const TempFolder parent;
  const TempFolder dumps;
  writeStages(dumps, 20);
  while (!stampOf(dumps.path("19_pass_0019.ir")).value_or(FileStamp()).isSettled()) std::this_thread::yield();
  RpcClient client = daemon.connect();
  client.call("subscribe", pathArgument(dumps.path()));
  while (client.awaitNotification("progress")["done"] != 20) {
  }
  const std::string made = parent.write("new", dumpText("ReLU", 3, 1));
  REQUIRE(std::rename(made.c_str(), dumps.path("20_pass_0020.ir").c_str()) == 0);
  CHECK(client.awaitNotification("progress")["total"] == 1);
  daemon.checkCleanExit();
}

TEST_CASE("subscribers hear of every kind of change") {
  Daemon daemon;
  const TempFolder parent;
  const std::string folder = parent.path("dump");
  parent.write("dump/00_a_0000.ir", dumpText("ReLU", 2, 1));
  RpcClient client = daemon.connect();
  RpcClient second = daemon.connect();
  client.call("subscribe", pathArgument(folder));
  second.call("subscribe", pathArgument(folder));
  // Each change is one step, so it is told once, and no notification is left over for the next.
  const auto put = [&](const std::string& name, int nodes) {
    const std::string made = parent.write("new", dumpText("ReLU", nodes, 1));
    REQUIRE(std::rename(made.c_str(), joinPath(folder, name).c_str()) == 0);
  };
  const auto filesAfterChange = [&] {
    CHECK(client.awaitNotification("changed") == pathArgument(folder));
    return client.call("index", pathArgument(folder)).body["files"].integer();
  };

  put("01_b_0001.ir", 3);
  CHECK(filesAfterChange() == 2);
  CHECK(second.awaitNotification("changed") == pathArgument(folder));
  second.call("unsubscribe", pathArgument(folder));
  put("01_b_0001.ir", 4);
  CHECK(filesAfterChange() == 2);
  parent.write("rank_0/02_c_0002.ir", dumpText("ReLU", 5, 1));
  REQUIRE(std::rename(parent.path("rank_0").c_str(), parent.path("dump/rank_0").c_str()) == 0);
  CHECK(filesAfterChange() == 3);
  put("rank_0/03_d_0003.ir", 6);
  CHECK(filesAfterChange() == 4);
  REQUIRE(std::rename(folder.c_str(), parent.path("old").c_str()) == 0);
  CHECK(filesAfterChange() == 0);
  parent.write("again/00_a_0000.ir", dumpText("ReLU", 2, 1));
  REQUIRE(std::rename(parent.path("again").c_str(), folder.c_str()) == 0);
  CHECK(filesAfterChange() == 1);

  second.call("hello");
  CHECK(std::ranges::count(second.notifications, "changed", &rpc::Message::method) == 0);
  daemon.checkCleanExit();
}

}  // namespace
}  // namespace irnav::testing
