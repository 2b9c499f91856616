// Texts about a run that are also part of an answer's wire form, or of another answer's text.
#pragma once

#include "text/page.h"

namespace irnav {

// "tokens: Int32 (4, 7) → (4, 11)"
std::string causeOf(const struct CompilationRow& row);

// "(4, 256)  MatMul ReLU  12.1 ms 20%  1.0 MB at the peak"
std::string hintOf(const struct Annotation& line);

// What to type next, and why.
struct NextCommand {
  std::string method;
  std::string command;
  std::string purpose;
};
std::vector<NextCommand> nextCommands(const struct Overview& overview, const Page& page);

// One label and one phrase for each kind of fact that the run has.
std::vector<std::pair<std::string_view, Phrase>> spellFacts(const struct KernelFacts& facts);

}  // namespace irnav
