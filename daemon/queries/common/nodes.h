// Makes the parts of an answer from the nodes of an open stage.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "analysis/matching/gradients.h"
#include "queries/common/answers.h"
#include "workspace/open_stage.h"

namespace irnav {

struct Abstract;

// "%15 = MatMul(%13, %14)". It needs only the skeleton, and so do the next three.
std::string shortDescription(const Dump& dump, NodeId node);
Location locationAt(const OpenStage& stage, LineColumn start, size_t length, std::string text = {});
Location locationOf(const OpenStage& stage, NodeId node);
Location locationOf(const OpenStage& stage, const Reference& reference);
NodeInfo bareNode(const OpenStage& stage, NodeId node);

// The node with its type, shape, scope and graph. This reads the stage's traits.
NodeInfo nodeInfo(const OpenStage& stage, NodeId node);

// The same with all else that the traits say, such as the name of an indirect callee and the source line.
NodeInfo fullNode(const OpenStage& stage, NodeId node);

// The full node, with the shape, type or format that its input had, if it changes one.
ChangingNode changingNode(const OpenStage& stage, NodeId node);

// The line that an answer gives for a node: the innermost of the user's code, else the innermost.
std::optional<FrameInfo> sourceOf(const OpenStage& stage, NodeId node);

// Sets the node's `source` and `cell`.
void addOrigin(NodeInfo& info, const OpenStage& stage, NodeId node);

// Whose stack the node's origin at this index is.
FrameOrigin frameOriginOf(const OpenStage& stage, NodeId node, size_t index);

// The node's computed tensor where the dump's shape is stale or missing, else null. fullNode() adds it.
const Abstract* correctedTensor(const OpenStage& stage, NodeId node);
void addInferredType(TypeDetails& type, const OpenStage& stage, NodeId node);

FrameInfo frameInfo(const Frame& frame);
StageInfo stageInfo(const Stage& stage);

// Adds what a statement says about a type to what the traits say. Where both speak, the statement wins.
void addType(TypeDetails& known, const TypeDetails& stated);

// The node at one slot of a statement, typed as that statement sees it. A constant, or a name that has no
// single definition, has the statement's own place.
struct Operand : NodeInfo {
  std::optional<uint32_t> slot = {};
  std::string written = {};
  std::shared_ptr<const NodeInfo> producer = {};  // It is set where plumbing hands the value on.
  std::vector<Location> candidates = {};
  std::string meaning = {};
  std::string strategy = {};
  bool ordering = false;
};
Listing<Operand> operandsOf(const OpenStage& stage, NodeId node, const Details& details);

}  // namespace irnav
