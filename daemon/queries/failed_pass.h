// Explains a pass that failed or crashed, from the log or the folder that holds its dumps.
#pragma once

#include "model/mishap.h"
#include "queries/history.h"

namespace irnav {

struct ExplainArguments;
struct Explanation;

struct FailedPass : Mishap {
  StageInfo stage;
  std::vector<HistoryRow> history;  // of the blamed operation, up to this stage
};

// Whether the place is in a file of several stages.
bool isPassLog(Request& request, const Place& at);

// It gives nothing unless a stage of that run has a mishap. With a line, that stage's own comes first.
std::optional<Explanation> explainFailedPass(Request& request, const ExplainArguments& arguments);

}  // namespace irnav
