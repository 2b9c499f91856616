#include "queries/common/kernel_graphs.h"

#include <filesystem>

#include "readers/kernel_names.h"
#include "testing/testing.h"

namespace irnav {
namespace {

using namespace testing;

std::string fileOf(const std::string& folder, std::string_view prefix) {
  for (const std::string& file : filesUnder(folder)) {
    if (fileName(file).starts_with(prefix) && file.ends_with(".ir")) return file;
  }
  return {};
}

TEST_CASE("a kernel is found by its old name, its new name and its flattened name") {
  Workspace workspace;
  const Task task;
  Request request(workspace, task);
  const std::string run = example("precision-a");
  // The dump lies beside the place that was named.
  KernelGraphs graphs = KernelGraphs::near(request, run + "/run.txt", run + "/profile");
  REQUIRE(graphs.numbers() == std::vector<int64_t>{0});
  CHECK(fileName(graphs.stage(0).path()).starts_with("graph_build_0"));

  // Alone, the graph with the old numbers gives the new ones too.
  KernelGraphs copy = KernelGraphs::ofCopies(request, {{0, fileOf(run, "graph_before_reset_id")}});
  size_t renumbered = 0;
  for (const NodeId node : graphs.stage(0).dump().body(0)) {
    const KernelNode kernel{0, node};
    const std::string now = graphs.nameOf(kernel, Numbering::New);
    const std::string before = graphs.nameOf(kernel, Numbering::Old);
    renumbered += now == before ? 0 : 1;
    CHECK(graphs.find(flattenedName(now), Numbering::New) == kernel);
    CHECK(graphs.find(before, Numbering::Old, 0) == kernel);
    CHECK(copy.find(now, Numbering::New) == kernel);
  }
  CHECK(renumbered > 0);
  CHECK(!graphs.find("Default/Nothing-op0", Numbering::New));
}

TEST_CASE("tensor files beside the dumps do not count against the limit of a folder") {
  const TempFolder run;
  std::filesystem::copy(example("precision-a/dump"), run.path("dump"));
  const std::string first = run.write("tensors/rank_0/Net/0/0/Add.a.0.0.1.output.0.ND.Float32.npy", "x");
  for (size_t at = 0; at <= limits::kFolderEntries; ++at)
    std::filesystem::create_hard_link(first, run.path("dump/" + std::to_string(at) + ".npy"));
  Workspace workspace;
  const Task task;
  const size_t stages = workspace.folder(example("precision-a/dump"), task)->stages.size();
  CHECK(workspace.folder(run.path(), task)->stages.size() == stages);
  CHECK(workspace.folder(fileOf(run.path("dump"), "graph_build"), task)->stages.size() == stages);
  std::vector<std::string> watched;
  workspace.fingerprint(run.path(), &watched);
  CHECK(std::ranges::find(watched, run.path("tensors/rank_0/Net/0")) == watched.end());
}

}  // namespace
}  // namespace irnav
