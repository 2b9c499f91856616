#include "queries/shapes.h"

#include "protocol/declare.h"
#include "text/findings.h"

namespace irnav::wire {
namespace {

template <Shape WrongSlice::* kShape>
std::optional<Shape> shapeOfSlice(const Finding& finding) {
  const auto* slice = std::get_if<SliceProblem>(&finding.problem);
  return slice == nullptr ? std::nullopt : std::optional(slice->*kShape);
}

const NodeInfo* relatedNode(const Finding& finding) {
  const auto* slice = std::get_if<SliceProblem>(&finding.problem);
  const auto* meeting = std::get_if<MeetingProblem>(&finding.problem);
  if (slice != nullptr && slice->user) return &*slice->user;
  return meeting != nullptr && meeting->other.node ? &*meeting->other.node : nullptr;
}

std::vector<int64_t> otherRanks(const Finding& finding) {
  const auto* meeting = std::get_if<MeetingProblem>(&finding.problem);
  return meeting == nullptr ? std::vector<int64_t>() : meeting->other.ranks;
}

}  // namespace

template <>
Record fields<ShapedNode>() {
  return record<ShapedNode, NodeInfo>(
      "shaped node", "A node whose `inferred_shape` is known",
      {{"stated", &ShapedNode::stated,
        "No rule gives that shape: it is the dump's, for operands that are as it states"}});
}

template <>
Record fields<Finding>() {
  return record<Finding, NodeInfo>(
      "finding", "A node that is at fault",
      {{"rule", ruleOf, "What it breaks: `operands`, `slice`, `collective` or `transfer`", kAlways},
       {"message", messageOf, "What is wrong, in one sentence", kAlways},
       {"strategy", shapeOfSlice<&WrongSlice::cuts>, "For a slice: into how many parts each axis is cut"},
       {"whole", shapeOfSlice<&WrongSlice::whole>, "For a slice: the shape of the whole tensor"},
       {"expected", shapeOfSlice<&WrongSlice::expected>,
        "For a slice: the whole shape divided by the strategy"},
       {"actual", shapeOfSlice<&WrongSlice::actual>, "For a slice: the shape on this rank"},
       {"related", relatedNode,
        "The operator whose strategy that is, or what the other rank does at that point"},
       {"ranks", &Finding::ranks, "In a folder of ranks: those that have this fault"},
       {"other_ranks", otherRanks, "The ranks that they fail to meet"}});
}

std::vector<Method> shapeMethods() {
  return {folding(method("shapes", query::shapes,
                         "The shape and type of each tensor, computed from the parameters down",
                         {{kStage, &ShapesArguments::at}, {kLimit, &ShapesArguments::limit}},
                         "In a parallel stage, the shapes are those on this rank.")),
          method("verify", query::verify,
                 "The first operators whose shapes go wrong, on one rank or between ranks",
                 {{placeArgument("a dump, a folder of dumps, or a folder of ranks"), &PlaceArguments::at}},
                 "The most upstream comes first, and consequences are left out.")};
}

}  // namespace irnav::wire
