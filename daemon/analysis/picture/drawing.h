// Turns a part of a stage into a picture that Graphviz can lay out in seconds: above limits::kPictureBoxes
// nodes are folded into their scopes, and above limits::kPictureArrows arrows are left out. The caption says
// so.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/flow/call_graph.h"
#include "analysis/picture/picture.h"
#include "model/shape.h"

namespace irnav {

// A node of the stage that a diff started from, which this one lacks.
struct RemovedNode {
  std::string title;
  std::string scope;
  bool backward = false;
  std::vector<NodeId> inputs = {};  // what became of its neighbours, in this stage
  std::vector<NodeId> users = {};
};

struct Drawing {
  const Program& program;
  const CallGraph& calls;
  const Task& task;
  bool all = false;  // also plumbing, and the scopes of the backward pass
  std::function<uint32_t(uint32_t)> fileLine = std::identity();  // of a line of the stage
  std::vector<Mark> marks = {};                                  // by NodeId, or empty
  std::vector<RemovedNode> removed = {};
  // It gives a node's computed shape where the dump's is stale or missing.
  std::function<std::optional<Shape>(NodeId)> inferredShape = {};

  Mark markOf(NodeId node) const { return marks.empty() ? Mark::None : marks[node]; }
  bool draws(NodeId node) const;
};

// These nodes and whatever lies within `radius` steps up- or downstream, nearest first.
std::vector<NodeId> neighbourhoodOf(const Drawing& drawing, std::span<const NodeId> centres, uint32_t radius);

// A graph's nodes, and what it captures.
std::vector<NodeId> contentsOf(const Drawing& drawing, GraphId graph);

// A box for each node. Those past the limit are left out.
Picture drawNodes(const Drawing& drawing, std::span<const NodeId> nodes, std::span<const NodeId> focus = {});

// A box for each scope at `depth`; with 0, at the greatest depth that is still easy to read.
Picture drawFolded(const Drawing& drawing, std::span<const NodeId> nodes, uint32_t depth);

}  // namespace irnav
