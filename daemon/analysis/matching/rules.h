// The rules by which two nodes are linked. docs/following.md says what each one requires, under its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace irnav {

// The reason that users are given for a link, strongest first. Several rules can rest on one kind of
// evidence.
enum class Evidence : uint8_t {
  Identical,
  Position,
  Id,
  Name,
  Serial,
  GradientId,
  Operands,
  Source,
  User,
  Graph,
  Neighbour,
  Structure,
  Contents,
  Duplicate,
  Leftover,
  Inlined,
  Slot,
  Location,
  Flow,
  Part,
  Order,
};

// The rules stand roughly in the order in which they are tried.
enum class Rule : uint8_t {
  IdenticalText,
  SamePositions,
  SameStructure,
  UniqueId,
  GlobalName,
  NameSerial,
  GradientId,
  SealedCall,
  Expanded,
  UserOfPairs,
  OperandOfPair,
  LikelyUser,
  PastInsertions,
  PartOfGraph,
  GraphOfPair,
  UnchangedInOrder,
  GraphName,
  UniqueLine,
  SameSurroundings,
  GraphContents,
  EntryGraph,
  BetweenPairs,
  LastInGraph,
  LastOnLine,
  LastOfKind,
  TwinsInOrder,
  CopyById,
  CopyByLine,
  CopyOfRegion,
  Duplicate,
  SameLocation,
  SameJob,
  SameFlow,
  RewrittenId,
  SameSlot,
  PartOfRewrite,
  SealedBody,
  InlinedValue,
  PlacedInSegment,
  GuessedSegment,
};
constexpr size_t kRuleCount = static_cast<size_t>(Rule::GuessedSegment) + 1;

std::string_view nameOf(Rule rule);  // such as "unique-id"
Evidence evidenceOf(Rule rule);

}  // namespace irnav
