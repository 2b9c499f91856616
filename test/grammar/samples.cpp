#include "grammar/samples.h"

#include <set>

#include "support/hash.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::vector<std::string> foldersIn(std::string parent) {
  if (!parent.ends_with('/')) parent += '/';
  std::set<std::string> folders;
  for (const std::string& file : filesUnder(parent)) {
    const size_t slash = file.find('/', parent.size() + 1);
    if (slash != std::string::npos) folders.insert(file.substr(0, slash));
  }
  return {folders.begin(), folders.end()};
}

bool isExcerpt(std::string_view path) { return contains(path, ".excerpt.") || contains(path, ".numbered."); }

}  // namespace

std::vector<std::string> exampleRuns() {
  return {example("lenet"), example("control-flow"), example("shape-error"), example("parallel-mlp")};
}

std::vector<std::string> corpusRuns() {
  std::vector<std::string> runs = foldersIn(corpusRun());
  runs.push_back(publicSample());
  return runs;
}

void forEachDump(const std::string& run,
                 const std::function<void(const std::string& path, std::string text)>& visit) {
  std::set<Hash> seen;
  for (const std::string& path : filesUnder(run)) {
    if (isExcerpt(path)) continue;
    std::string text = readFile(path);
    if (!contains(text, "\nsubgraph @") && !contains(text, "\nfuncgraph fg_")) continue;
    if (seen.insert(hashOf(text)).second) visit(path, std::move(text));
  }
  INFO(run);
  CHECK(!seen.empty());
}

std::vector<std::string> syntaxSamples() {
  constexpr std::string_view kAfterTitle = "=====\n\n";
  std::vector<std::string> dumps;
  for (const std::string& path : filesUnder(sourcePath("test/corpus"))) {
    const std::string cases = readFile(path);
    for (size_t at = cases.find(kAfterTitle); at != std::string::npos; at = cases.find(kAfterTitle, at)) {
      const size_t begin = at + kAfterTitle.size();
      at = cases.find("\n" + std::string(80, '-'), begin);
      dumps.push_back(cases.substr(begin, at - begin));
    }
  }
  return dumps;
}

}  // namespace irnav::testing
