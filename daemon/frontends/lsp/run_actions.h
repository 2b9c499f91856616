// The code actions that ask about the whole run which a dump belongs to.
#pragma once

#include "frontends/lsp/context.h"
#include "text/page.h"

namespace irnav::lsp {

// What the run has, so that only the questions which it can answer are offered.
struct RunHoldings {
  bool isRun = false;
  bool hasLog = false;
  bool hasProfile = false;
  bool hasTensors = false;
};
RunHoldings holdingsOfRun(Context& context, const std::string& dump);

void writeOverview(Context& context, const Place& at, Page& page);
void writeNonfinite(Context& context, const Place& at, Page& page);
// An action takes no argument, so the good run is the nearest one beside this that has dumped its tensors.
void writeDivergence(Context& context, const Place& at, Page& page);
void writeMemory(Context& context, const Place& at, Page& page);
void writeProfile(Context& context, const Place& at, Page& page);
void writeCompilations(Context& context, const Place& at, Page& page);
void writeLineCounts(Context& context, const Place& at, Page& page);

}  // namespace irnav::lsp
