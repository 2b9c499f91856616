#include "queries/verify.h"

#include <fmt/format.h>

#include "support/text.h"
#include "text/answers.h"
#include "text/findings.h"
#include "text/spelling.h"

namespace irnav {
namespace {

std::string whatWasChecked(const Verdict& verdict) {
  std::string text = "Checked " + counted(verdict.checked, "node");
  if (!verdict.stageNames.empty()) text += " in " + join(verdict.stageNames, " and ");
  if (verdict.ranks > 1) text += fmt::format(" on {} ranks", verdict.ranks);
  if (verdict.collectives > 0) text += ", and compared " + counted(verdict.collectives, "collective");
  return text + ".";
}

std::string whatWasNot(const Verdict& verdict) {
  constexpr size_t kMostOperators = 6;
  size_t ruleless = 0;
  std::vector<std::string> operators;
  for (const auto& [op, count] : verdict.withoutRule) {
    ruleless += count;
    if (operators.size() <= kMostOperators)
      operators.push_back(operators.size() < kMostOperators ? shortened(op, 40) : "…");
  }
  std::vector<std::string> causes;
  if (ruleless > 0) causes.push_back(fmt::format("{} without a rule ({})", ruleless, join(operators, ", ")));
  if (verdict.undecided > 0)
    causes.push_back(fmt::format("{} with operands that are not known", verdict.undecided));
  return fmt::format("{} could not be checked{}{}.", counted(ruleless + verdict.undecided, "node"),
                     causes.empty() ? "" : ": ", join(causes, ", and "));
}

}  // namespace

void writeText(const Verdict& verdict, Page& page) {
  constexpr size_t kMostShown = 10;
  if (verdict.empty()) page.line().add(heading("No fault found."));
  for (const Finding& finding : std::span(verdict).first(std::min(verdict.size(), kMostShown))) {
    (page.lines().empty() ? page.line(finding) : page.paragraph(finding))
        .add(page.spell(finding))
        .add(": ")
        .add(messageOf(finding), TokenKind::Error);
    writeEvidence(finding, page);
  }
  if (verdict.size() > kMostShown)
    page.paragraph()
        .add(spellMore(verdict.size() + verdict.omitted - kMostShown))
        .add(dimmed("; --json lists them"));
  (verdict.empty() ? page.line() : page.paragraph()).add(dimmed(whatWasChecked(verdict)));
  page.line().add(dimmed(whatWasNot(verdict)));
}

}  // namespace irnav
