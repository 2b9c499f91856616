#include "analysis/matching/rules.h"

#include <algorithm>
#include <array>

namespace irnav {
namespace {

struct RuleRow {
  Rule rule;
  std::string_view name;
  Evidence evidence;
};

constexpr std::array<RuleRow, kRuleCount> kRuleRows = {{
    {Rule::IdenticalText, "identical-text", Evidence::Identical},
    {Rule::SamePositions, "same-positions", Evidence::Position},
    {Rule::SameStructure, "same-structure", Evidence::Structure},
    {Rule::UniqueId, "unique-id", Evidence::Id},
    {Rule::GlobalName, "global-name", Evidence::Name},
    {Rule::NameSerial, "name-serial", Evidence::Serial},
    {Rule::GradientId, "gradient-id", Evidence::GradientId},
    {Rule::SealedCall, "sealed-call", Evidence::Name},
    {Rule::Expanded, "expanded", Evidence::Slot},
    {Rule::UserOfPairs, "user-of-pairs", Evidence::Operands},
    {Rule::OperandOfPair, "operand-of-pair", Evidence::User},
    {Rule::LikelyUser, "likely-user", Evidence::Neighbour},
    {Rule::PastInsertions, "past-insertions", Evidence::User},
    {Rule::PartOfGraph, "part-of-graph", Evidence::Graph},
    {Rule::GraphOfPair, "graph-of-pair", Evidence::Contents},
    {Rule::UnchangedInOrder, "unchanged-in-order", Evidence::Position},
    {Rule::GraphName, "graph-name", Evidence::Name},
    {Rule::UniqueLine, "unique-line", Evidence::Source},
    {Rule::SameSurroundings, "same-surroundings", Evidence::Structure},
    {Rule::GraphContents, "graph-contents", Evidence::Contents},
    {Rule::EntryGraph, "entry-graph", Evidence::Graph},
    {Rule::BetweenPairs, "between-pairs", Evidence::Position},
    {Rule::LastInGraph, "last-in-graph", Evidence::Graph},
    {Rule::LastOnLine, "last-on-line", Evidence::Source},
    {Rule::LastOfKind, "last-of-kind", Evidence::Leftover},
    {Rule::TwinsInOrder, "twins-in-order", Evidence::Order},
    {Rule::CopyById, "copy-by-id", Evidence::Id},
    {Rule::CopyByLine, "copy-by-line", Evidence::Source},
    {Rule::CopyOfRegion, "copy-of-region", Evidence::Neighbour},
    {Rule::Duplicate, "duplicate", Evidence::Duplicate},
    {Rule::SameLocation, "same-location", Evidence::Location},
    {Rule::SameJob, "same-job", Evidence::Flow},
    {Rule::SameFlow, "same-flow", Evidence::Flow},
    {Rule::RewrittenId, "rewritten-id", Evidence::Id},
    {Rule::SameSlot, "same-slot", Evidence::Slot},
    {Rule::PartOfRewrite, "part-of-rewrite", Evidence::Part},
    {Rule::SealedBody, "sealed-body", Evidence::Part},
    {Rule::InlinedValue, "inlined-value", Evidence::Inlined},
    {Rule::PlacedInSegment, "placed-in-segment", Evidence::Leftover},
    {Rule::GuessedSegment, "guessed-segment", Evidence::Order},
}};
static_assert(std::ranges::is_sorted(kRuleRows, {}, &RuleRow::rule), "a rule is the index of its row");

}  // namespace

std::string_view nameOf(Rule rule) { return kRuleRows[static_cast<size_t>(rule)].name; }
Evidence evidenceOf(Rule rule) { return kRuleRows[static_cast<size_t>(rule)].evidence; }

}  // namespace irnav
