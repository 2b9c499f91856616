#include "text/words.h"

#include <fmt/format.h>

#include <array>

#include "support/text.h"

namespace irnav {
namespace {

template <typename Enum, typename... Words>
std::string_view wordFor(Enum value, Words... words) {
  return std::array{words...}.at(static_cast<size_t>(value));
}

}  // namespace

std::string_view nameOf(NodeKind kind) {
  return wordFor(kind, "", "node", "parameter", "argument", "graph", "declaration", "constant", "undefined",
                 "ambiguous");
}

std::string_view nameOf(Relation relation) {
  return wordFor(relation, "same", "changed", "merged", "split", "replaced", "candidate", "new", "gone");
}

std::string_view nameOf(FrameOrigin origin) {
  return wordFor(origin, "own", "merged", "forward", "served", "fused");
}

std::string_view nameOf(Purpose purpose) {
  return wordFor(purpose, "user", "redistribution", "forward", "gradient", "optimiser", "pipeline",
                 "bookkeeping");
}

std::string_view nameOf(Mishap::Kind kind) {
  return wordFor(kind, "failed", "error", "crashed", "reproducer");
}

std::string_view nameOf(Track::Kind kind) { return wordFor(kind, "main", "branch", "side"); }

std::string evidenceFor(const Match& match) {
  const auto& [kind, count, stage, survivor] = match.reason;
  const std::string_view standIn = wordFor(survivor, "its forward node", "its operand", "its user",
                                           "one of its nodes", "its nearest survivor", "the graph around it");
  switch (kind) {
    case Reason::Kind::None:
      break;
    case Reason::Kind::LookAlike:
      return count == 1 ? "looks alike, but nothing else connects them"
                        : fmt::format("one of {} look-alikes", count);
    case Reason::Kind::AmbiguousReference:
      return "the reference may mean any of " + counted(count, "node");
    case Reason::Kind::GoneIn:
      return fmt::format("gone in {}; this is {}", stage, standIn);
    case Reason::Kind::FirstAppearsIn:
      return fmt::format("first appears in {}; this is {}", stage, standIn);
    case Reason::Kind::CutShort:
      return fmt::format("not in what there is of a stage that was cut short; this is {}", standIn);
    case Reason::Kind::InFirstStage:
      return "in the first stage";
    case Reason::Kind::NotIn:
      return "not in " + stage;
    case Reason::Kind::InLastStage:
      return "still in the last stage";
  }
  return std::string(describe(match.evidence));
}

std::vector<std::string> detailsOf(const Match& match) {
  if (match.reason.kind != Reason::Kind::NotIn || match.reason.count == 0) return spellOut(match.details);
  return {fmt::format("not sure: {} has {} like it", match.reason.stage, match.reason.count)};
}

}  // namespace irnav
