#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>

#include "support/error.h"
#include "testing/testing.h"

using namespace irnav;
using namespace irnav::testing;

namespace {

// A chain of nodes, each of which uses the first.
std::string chain(int nodes, int salt = 0) {
  std::string text = fmt::format("# IR entry: @f\nsubgraph @f() {{\n  %0(a) = Ones(I64({}))\n", salt);
  for (int node = 1; node < nodes; ++node) text += fmt::format("  %{}(a) = Neg(%0)\n", node);
  return text + "}\n";
}

int64_t indexed(Workspace& workspace, const std::string& path, std::string_view key = "nodes") {
  return ask(workspace, "index", Value::map({{"path", path}}))[key].integer();
}

}  // namespace

TEST_CASE("equal files share one index, and files that differ in one byte do not") {
  const TempFolder folder;
  Workspace workspace;
  const Task task;
  const auto open = [&](std::string_view name, int salt) {
    return workspace.open(folder.write(name, chain(5000) + std::to_string(salt)), 1, task);
  };
  const OpenStage first = open("00_a_0000.ir", 1);
  CHECK(&open("01_b_0001.ir", 1).dump() == &first.dump());
  CHECK(&open("02_c_0002.ir", 2).dump() != &first.dump());
  CHECK(workspace.usage().scans == 2);
  CHECK(indexed(workspace, folder.path()) == 15000);
}

TEST_CASE("an answer reflects every write before it") {
  const TempFolder folder;
  Workspace workspace;
  const std::string path = folder.path("00_a_0000.ir");
  const auto uses = [&] { return linesOf(ask(workspace, "references", position(path, 3))); };
  // Same size, and within one tick of the file system's clock.
  for (int turn = 0; turn < 200; ++turn) {
    const bool usesFirst = turn % 2 == 0;
    folder.write("00_a_0000.ir",
                 chain(2) + fmt::format("subgraph @g() {{\n  Return({})\n}}\n", usesFirst ? "@f" : "@g"));
    CHECK(ask(workspace, "references", position(path, 2)).size() == (usesFirst ? 1 : 0));
  }
  folder.write("00_a_0000.ir", chain(4));
  CHECK(uses() == std::vector{4, 5, 6});
  REQUIRE(truncate(path.c_str(), static_cast<off_t>(chain(2).size() - 2)) == 0);
  CHECK(uses() == std::vector{4});
}

TEST_CASE("a folder's changes are picked up, and only what changed is scanned") {
  const TempFolder folder;
  Workspace workspace;
  folder.write("dump/00_a_0000.ir", chain(10));
  CHECK(indexed(workspace, folder.path("dump")) == 10);
  folder.write("dump/verbose_ir_files/pass_0001.ir", chain(20));
  CHECK(indexed(workspace, folder.path("dump")) == 30);
  CHECK(workspace.usage().scans == 2);

  REQUIRE(std::rename(folder.path("dump").c_str(), folder.path("old").c_str()) == 0);
  CHECK_THROWS_AS(indexed(workspace, folder.path("dump")), Error);
  folder.write("dump/00_a_0000.ir", chain(7));
  CHECK(indexed(workspace, folder.path("dump")) == 7);
}

TEST_CASE("eight ranks stay within the memory bound, and what was dropped comes back") {
  const TempFolder folder;
  for (int rank = 0; rank < 8; ++rank) {
    for (int stage = 0; stage < 4; ++stage) {
      folder.write(fmt::format("rank_{}/0{}_a_000{}.ir", rank, stage, stage), chain(2000, rank * 4 + stage));
    }
  }
  Workspace unbounded;
  REQUIRE(indexed(unbounded, folder.path(), "files") == 32);
  const size_t bound = unbounded.usage().memoryBytes / 4;

  Workspace workspace(bound);
  CHECK(indexed(workspace, folder.path()) == 64000);
  for (int rank = 0; rank < 8; ++rank) {
    CHECK(indexed(workspace, folder.path(fmt::format("rank_{}", rank))) == 8000);
    CHECK(workspace.usage().memoryBytes <= bound);
  }
  CHECK(workspace.usage().folders.at(0).path == folder.path("rank_7"));
  CHECK(workspace.usage().folders.size() < 8);
  CHECK(ask(workspace, "references", position(folder.path("rank_0/00_a_0000.ir"), 3)).size() == 1999);
}

TEST_CASE("indexing reports progress and stops when cancelled") {
  const TempFolder folder;
  std::vector<StageId> all;
  for (int stage = 0; stage < 500; ++stage) {
    folder.write(fmt::format("pass_{:04}.ir", stage), chain(3, stage));
    all.push_back(stage);
  }
  Workspace workspace;
  const auto stages = workspace.folder(folder.path(), Task());
  std::atomic<size_t> total = 0;
  Task task(Task::Priority::Background, [&](std::string_view /*what*/, size_t /*done*/, size_t count) {
    total = count;
    task.cancel();
  });
  CHECK_THROWS_AS(workspace.openAll(*stages, all, task), Cancelled);
  CHECK(total == 500);
  CHECK(workspace.usage().scans < 500);
}

TEST_CASE("each rank adds to the files that a folder may hold, and the advice beyond that fits") {
  const TempFolder job;
  const auto fill = [&](const std::string& folder, size_t files) {
    const std::string first = job.write(folder + "/first", "");
    for (size_t at = 0; at < files; ++at)
      std::filesystem::create_hard_link(first, first + std::to_string(at));
  };
  for (const std::string rank : {"dump/rank_0", "dump/rank_1"}) {
    job.write(rank + "/00_a_0000.ir", "# IR entry: @main\nsubgraph @main() {\n  Return(1)\n}\n");
    fill(rank, limits::kFolderEntries / 2 + 1000);
  }
  const Value dump = Value::map({{"path", job.path("dump")}});
  CHECK(ask("index", dump)["files"].integer() == 2);
  fill("dump/rank_2", 2 * limits::kEntriesPerRank + 1000);
  CHECK(contains(errorOf("index", dump), "name one rank, such as " + job.path("dump/rank_")));
  CHECK(ask("index", Value::map({{"path", job.path("dump/rank_1")}}))["files"].integer() == 1);
}
