// The real dumps that the grammar is held to.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace irnav::testing {

std::vector<std::string> exampleRuns();
std::vector<std::string> corpusRuns();  // the public samples count as one more run

// Each whole graph file below `run`, but only one of those that are identical.
void forEachDump(const std::string& run,
                 const std::function<void(const std::string& path, std::string text)>& visit);

// Small texts that between them show every construct: the inputs of test/corpus.
std::vector<std::string> syntaxSamples();

}  // namespace irnav::testing
