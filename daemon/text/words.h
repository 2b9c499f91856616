// The words for what analysis knows as enums. The text for people and the wire form both use them.
#pragma once

#include <string>
#include <vector>

#include "analysis/following/trail.h"
#include "model/parallel.h"
#include "queries/common/answers.h"

namespace irnav {

std::string_view nameOf(NodeKind kind);
std::string_view nameOf(Relation relation);
std::string_view nameOf(FrameOrigin origin);
std::string_view nameOf(Track::Kind kind);
std::string_view nameOf(Mishap::Kind kind);
std::string_view nameOf(Purpose purpose);

std::vector<std::string_view> namesOf(Changes changes);

// One short phrase for each difference: "shape (192, 48) → (24, 48)".
std::vector<std::string> spellOut(const std::vector<Difference>& differences);

// A phrase such as "same id and operator".
std::string_view describe(Evidence evidence);

// Why a match is believed: "same id and operator", or "gone in opt_a; this is its operand".
std::string evidenceFor(const Match& match);

// One phrase for each thing that changed, or the doubt about where a history starts.
std::vector<std::string> detailsOf(const Match& match);

}  // namespace irnav
