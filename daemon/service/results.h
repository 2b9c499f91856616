// The shapes that results are made of: location, node and frame. Keys are left out when they are not known.
#pragma once

#include <string>

#include "model/details.h"
#include "model/frame.h"
#include "service/open_stage.h"
#include "support/value.h"

namespace irnav {

// "%15 = MatMul(%13, %14)": from the skeleton alone, so it costs no I/O.
std::string shortDescription(const Dump& dump, NodeId node);

// {path, line, column, length, text}
Value locationValue(const OpenStage& stage, NodeId node);
Value locationValue(const OpenStage& stage, const Reference& reference);

// The locations that use any of these nodes, in text order.
Value usesValue(const OpenStage& stage, std::span<const NodeId> nodes);

// A location plus {kind, name, op, callee, type, shape, scope, graph}. `kind` is node, parameter, graph or
// declaration; `type` is the element type; `callee` names what a call calls. Reads the stage's traits.
Value nodeValue(const OpenStage& stage, NodeId node);

// The same from one statement's details, for a question about a few nodes of a large file.
Value nodeValue(const OpenStage& stage, NodeId node, const Details& details);

// {path, line, column, end_line, end_column, text, user, shared}
Value frameValue(const Frame& frame);

Value shapeValue(const Shape& shape);

}  // namespace irnav
