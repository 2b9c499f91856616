// Scores the matcher on the runs in examples/. The compiler's ids and name serials say which node became
// which. They are hidden from the matcher, which has to find the same links without them.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "analysis/matching/matching.h"
#include "analysis/matching/read_stage.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using Successors = std::map<NodeId, NodeId>;

// Links the operations whose operator and `trait` occur together exactly once in each stage.
Successors labelsBy(Atom NodeTraits::* trait, const ReadStage& from, const ReadStage& to) {
  std::map<Hash, std::array<std::vector<NodeId>, 2>> byKey;
  for (const ReadStage* stage : {&from, &to}) {
    for (NodeId node = 0; node < stage->dump.nodeCount(); ++node) {
      const Atom value = stage->traits.nodes[node].*trait;
      if (value.empty() || !stage->dump.node(node).isOperation()) continue;
      byKey[mix(value.hash(), stage->dump.op(node).hash())][stage == &to ? 1 : 0].push_back(node);
    }
  }
  Successors labels;
  for (const auto& [key, nodes] : byKey) {
    if (nodes[0].size() == 1 && nodes[1].size() == 1) labels[nodes[0][0]] = nodes[1][0];
  }
  return labels;
}

void hideIds(ReadStage& stage) {
  for (NodeTraits& node : stage.traits.nodes) node.id = node.serial = node.gradientOf = node.debugName = {};
}

Successors matcherAnswers(const ReadStage& from, const ReadStage& to) {
  const Matching matching = matchStages(from.program(), to.program(), Kinship::SameRun, Task());
  Successors answers;
  for (NodeId node = 0; node < from.dump.nodeCount(); ++node) {
    const std::vector<Link> links = matching.links(node, Direction::Forward);
    if (!links.empty() && links[0].sure) answers[node] = links[0].to;
  }
  return answers;
}

// The baseline takes the k-th node with an operator for the k-th node with that operator.
Successors baselineAnswers(const ReadStage& from, const ReadStage& to) {
  std::map<Hash, std::vector<NodeId>> unused;
  for (NodeId node = to.dump.nodeCount(); node-- > 0;) unused[to.dump.op(node).hash()].push_back(node);
  Successors answers;
  for (NodeId node = 0; node < from.dump.nodeCount(); ++node) {
    std::vector<NodeId>& alike = unused[from.dump.op(node).hash()];
    if (alike.empty()) continue;
    answers[node] = alike.back();
    alike.pop_back();
  }
  return answers;
}

struct Score {
  double cases = 0;
  double answered = 0;
  double right = 0;

  void add(const Successors& labels, const Successors& answers) {
    for (const auto& [node, successor] : labels) {
      const auto answer = answers.find(node);
      ++cases;
      answered += answer != answers.end() ? 1 : 0;
      right += answer != answers.end() && answer->second == successor ? 1 : 0;
    }
  }
  bool meetsTargets() const { return right >= 0.995 * answered && right >= 0.98 * cases; }
  std::string text() const {
    return fmt::format("precision {:.1f}, recall {:.1f}, {} cases", 100 * right / answered,
                       100 * right / cases, cases);
  }
};

// The neighbouring stages of a track that differ in size. Most others are matched by position alone.
std::vector<std::pair<std::string, std::string>> stepsOf(const std::string& dump) {
  std::vector<DumpFile> files;
  std::map<std::string, uint32_t> sizes;
  for (const std::string& path : filesUnder(dump)) {
    const Source file = Source::open(path);
    auto sections = mindsporeReader().recognise(file, file.read(0, 4096), Task());
    if (sections.empty()) continue;
    files.push_back({path, std::move(sections), file.stamp()});
    sizes[path] = mindsporeReader().scan(file, Task()).nodeCount();
  }
  Folder folder{.root = dump};
  mindsporeReader().arrange(files, folder);
  std::vector<std::pair<std::string, std::string>> steps;
  for (const Track& track : folder.tracks) {
    for (size_t at = 1; at < track.stages.size(); ++at) {
      const std::string& from = folder.stages[track.stages[at - 1]].path;
      const std::string& to = folder.stages[track.stages[at]].path;
      if (sizes[from] != sizes[to]) steps.emplace_back(from, to);
    }
  }
  return steps;
}

}  // namespace

TEST_CASE("without ids, the matcher finds the successors that the ids name") {
  Score matcher;
  Score baseline;
  for (const std::string run : {"lenet", "control-flow", "parallel-mlp", "precision-a"}) {
    for (const auto& [fromPath, toPath] : stepsOf(example(run + "/dump"))) {
      ReadStage from(Source::open(fromPath));
      ReadStage to(Source::open(toPath));
      Successors labels = labelsBy(&NodeTraits::id, from, to);
      labels.merge(labelsBy(&NodeTraits::serial, from, to));
      hideIds(from);
      hideIds(to);
      matcher.add(labels, matcherAnswers(from, to));
      baseline.add(labels, baselineAnswers(from, to));
    }
  }
  INFO("matcher: " << matcher.text() << "; baseline: " << baseline.text());
  REQUIRE(matcher.cases > 1000);
  CHECK(matcher.meetsTargets());
  CHECK_FALSE(baseline.meetsTargets());
}

}  // namespace irnav::testing
