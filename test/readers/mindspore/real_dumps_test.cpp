#include <random>
#include <set>

#include "readers/mindspore/mindspore_reader.h"
#include "testing/testing.h"

using namespace irnav;
using namespace irnav::testing;

namespace {

// The format leaves references without a definition only in analyze_fail and in release 1.0's captures.
void checkWholeRun(const std::string& run) {
  INFO(run);
  const Value findings = ask("check", Value::map({{"path", run}}));
  CHECK(findings["files"].integer() > 0);
  CHECK(findings["unparsed"].size() == 0);
  CHECK(findings["warnings"].size() == 0);
  size_t unexpected = 0;
  for (const Value& use : findings["unresolved"].items()) {
    const std::string path(use["path"].string());
    const bool isZero = contains(path, "release-1.0/") && use["length"].integer() == 2;
    unexpected += isZero || fileName(path).starts_with("analyze_fail") ? 0 : 1;
  }
  CHECK(unexpected == 0);
}

// "line:column>line" for each reference and target.
std::set<std::string> linksOf(const Dump& dump) {
  std::set<std::string> links;
  for (const Reference& use : dump.references()) {
    for (const NodeId target : dump.targets(use)) {
      links.insert(std::to_string(dump.spanOf(use).line) + ":" + std::to_string(dump.spanOf(use).column) +
                   ">" + std::to_string(dump.node(target).line));
    }
  }
  return links;
}

}  // namespace

TEST_CASE("the bundled runs are understood in full") {
  for (const char* run : {"lenet", "control-flow", "shape-error", "parallel-mlp", "parallel-matmul-fail"}) {
    checkWholeRun(example(run));
  }
}

TEST_CASE("every sample is understood in full", "[.corpus]") {
  for (const std::string& name : listFolder(corpusRun(), 100)) checkWholeRun(corpusRun(name));
  for (const std::string& name : listFolder(publicSample(), 100)) {
    if (name.starts_with("fail-") || name.starts_with("msprobe")) checkWholeRun(publicSample(name));
  }
}

TEST_CASE("a capture in control-flow has its known definition") {
  const std::string file = example("control-flow/dump/01_type_inference_0001.ir");
  const std::string line(split(readFile(file), '\n').at(905));
  const auto column = static_cast<int>(line.find("$(@7_")) + 1;
  CHECK(linesOf(ask("definition", position(file, 906, column))) == std::vector{203});
}

TEST_CASE("train-and-eval has three compilations", "[.corpus]") {
  const auto folder = Workspace().folder(corpusRun("train-and-eval/dump"), Task());
  std::vector<std::string> firsts;
  for (const Track& track : folder->tracks) {
    if (track.kind == Track::Kind::Main) firsts.emplace_back(fileName(folder->stages[track.stages[0]].path));
  }
  CHECK(firsts ==
        std::vector<std::string>{"00_bootstrap_0000.ir", "00_bootstrap_0098.ir", "00_bootstrap_0196.ir"});
}

TEST_CASE("every reference is among the references of its definition") {
  std::mt19937 random(Catch::rngSeed());
  for (const char* name : {"control-flow/dump/01_type_inference_0001.ir", "lenet/dump/graph_build_0_0136.ir",
                           "shape-error/rank_0/om/analyze_fail.ir"}) {
    const std::string file = example(name);
    const Dump dump = mindsporeReader().scan(Source::open(file), Task());
    for (int turn = 0; turn < 200; ++turn) {
      const Reference& use = dump.references()[random() % dump.references().size()];
      const Value at =
          position(file, static_cast<int>(dump.spanOf(use).line), static_cast<int>(dump.spanOf(use).column));
      const Value definitions = ask("definition", at);
      CHECK(definitions.size() == dump.targets(use).size());
      for (const Value& each : definitions.items()) {
        const auto places =
            placesOf(ask("references", position(file, static_cast<int>(each["line"].integer()),
                                                static_cast<int>(each["column"].integer()))));
        CHECK(std::ranges::count(places, placesOf(Value::List{at}).at(0)) == 1);
      }
    }
  }
}

TEST_CASE("every prefix of a dump can be read, and links nothing that the whole does not") {
  std::mt19937 random(Catch::rngSeed());
  const std::string text = readFile(example(GENERATE("parallel-matmul-fail/rank_0/om/analyze_fail.ir",
                                                     "control-flow/dump/00_bootstrap_0000.ir",
                                                     "parallel-mlp/dump/rank_0/step_parallel_end_0020.ir")));
  const auto whole = linksOf(mindsporeReader().scan(Source::fromText(text), Task()));
  REQUIRE_FALSE(whole.empty());
  // Each byte of a small dump, and a sample of a large one.
  const size_t stride = text.size() < 20000 ? 1 : text.size() / 200;
  for (size_t size = 0; size < text.size(); size += 1 + random() % stride) {
    const Source prefix = Source::fromText(text.substr(0, size));
    const Dump dump = mindsporeReader().scan(prefix, Task());
    const bool isSound = std::ranges::includes(whole, linksOf(dump)) &&
                         mindsporeReader().readTraits(prefix, dump, Task()).nodes.size() == dump.nodeCount();
    if (!isSound) FAIL("the first " << size << " bytes");
    if (dump.nodeCount() > 0) mindsporeReader().readDetails(prefix, dump, dump.nodeCount() - 1);
  }
}
