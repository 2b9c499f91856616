#include "frontends/rpc/socket.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <list>

#include "harness.h"

namespace irnav::testing {
namespace {

constexpr uid_t kNobody = 65534;

unsigned modeOf(const std::string& path) {
  struct stat status = {};
  REQUIRE(stat(path.c_str(), &status) == 0);
  return status.st_mode & 0777U;
}

std::string refusalOf(const std::string& socket) {
  Process process({"serve", "--socket", socket});
  CHECK(process.wait() == 2);
  return process.errors();
}

TEST_CASE("the default socket is private, and status finds it") {
  const TempFolder runtime;
  const Process::Options options = {.environment = {"XDG_RUNTIME_DIR=" + runtime.path()}};
  Process withoutDaemon({"status"}, options);
  CHECK(withoutDaemon.wait() == 1);
  CHECK(contains(withoutDaemon.errors(), "no daemon is listening"));

  const Process daemon({"serve", "--socket", "--memory-limit", "64M"}, options);
  RpcClient client = connectWhenListening(runtime.path("irnav/daemon.sock"));
  CHECK(modeOf(runtime.path("irnav")) == 0700);
  CHECK(modeOf(runtime.path("irnav/daemon.sock")) == 0600);

  const TempFolder dumps;
  client.call("check", pathArgument(dumps.write("00_a_0000.ir", dumpText("ReLU", 2, 1))));
  CHECK(contains(Process({"status"}, options).output(), dumps.path()));
  const Value status = parseJson(Process({"status", "--json"}, options).output());
  CHECK(status["memory"].integer() > 0);
  CHECK(status["memory_limit"].integer() < 100 * int64_t{limits::kMiB});
}

TEST_CASE("unsafe and impossible paths are refused") {
  const TempFolder folder;
  CHECK(contains(refusalOf(folder.path(std::string(120, 'x'))), "too long"));
  CHECK(contains(refusalOf(folder.write("file", "precious")), "is not a socket"));
  CHECK(readFile(folder.path("file")) == "precious");
  for (const mode_t mode : {0770U, 0707U, 01777U}) {
    chmod(folder.path().c_str(), mode);
    CHECK(contains(refusalOf(folder.path("s")), "others can write"));
  }
  CHECK(listFolder(folder.path(), 10) == std::vector<std::string>{"file"});
}

TEST_CASE("another user's folder and another user's client are refused") {
  if (geteuid() != 0) {
    WARN("only root can play another user");
    return;
  }
  const TempFolder theirs;
  REQUIRE(chown(theirs.path().c_str(), kNobody, kNobody) == 0);
  CHECK(contains(refusalOf(theirs.path("s")), "another user owns"));

  Daemon daemon;
  daemon.connect();
  chmod(daemon.folder.path().c_str(), 0755);
  chmod(daemon.socket.c_str(), 0666);
  Descriptor connected(socket(AF_UNIX, SOCK_STREAM, 0));
  sockaddr_un address = {.sun_family = AF_UNIX};
  daemon.socket.copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  REQUIRE(seteuid(kNobody) == 0);
  const int status = connect(connected.get(), reinterpret_cast<sockaddr*>(&address), sizeof address);
  REQUIRE(seteuid(0) == 0);
  REQUIRE(status == 0);
  RpcClient client{Stream(std::move(connected))};
  CHECK(client.nextReply().error == "this daemon belongs to another user");
  CHECK(!client.next());
  daemon.checkCleanExit();
}

TEST_CASE("a live socket is never replaced, and a stale one is") {
  Daemon first;
  const Value pid = first.connect().call("status").body["pid"];
  CHECK(contains(refusalOf(first.socket), "already listening"));
  CHECK(first.connect().call("status").body["pid"] == pid);

  first.process.signal(SIGKILL);
  first.process.wait();
  REQUIRE(stampOf(first.socket));
  const Process second({"serve", "--socket", first.socket});
  CHECK(first.connect().call("status").body["pid"].integer() > 0);
}

TEST_CASE("daemons that start at once leave one") {
  const TempFolder folder;
  const std::string socket = folder.path("new/s");
  for (int round = 0; round < 3; ++round) {  // all but the first find the stale socket of the one before
    std::list<Process> daemons;
    for (int count = 0; count < 6; ++count)
      daemons.emplace_back(std::vector<std::string>{"serve", "--socket", socket});
    const auto running = [&] { return std::ranges::count_if(daemons, &Process::isRunning); };
    waitUntil([&] { return running() <= 1; });
    REQUIRE(running() == 1);
    CHECK(connectWhenListening(socket).call("hello").body.has("protocol"));
  }
}

TEST_CASE("the daemon leaves when it has had no client for a while") {
  Daemon daemon({"--idle-timeout", "1"});
  RpcClient client = daemon.connect();
  usleep(1'300'000);
  CHECK(client.call("hello").body.has("version"));
  client.stream().close();
  CHECK(daemon.process.wait() == 0);
  CHECK(!stampOf(daemon.socket));
}

TEST_CASE("clients beyond the limit are told so") {
  Daemon daemon;
  std::list<RpcClient> clients;
  while (clients.size() < limits::kClients) clients.push_back(daemon.connect());
  CHECK(contains(daemon.connect().nextReply().error, "at most"));
  CHECK(clients.back().call("hello").body.has("version"));
  daemon.checkCleanExit();
}

}  // namespace
}  // namespace irnav::testing
