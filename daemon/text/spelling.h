// The one way in which each thing is written, whichever answer it stands in.
#pragma once

#include "queries/common/nodes.h"
#include "text/page.h"

namespace irnav {

// Most answers shorten names, so that a column stays narrow. A list that people search keeps them whole.
enum class Names : uint8_t { Shortened, Whole };

TokenKind colourOf(NodeKind kind);
Phrase spellOperation(const NodeInfo& node,
                      Names names = Names::Shortened);                   // MatMul; call @g; resolve weight
Phrase spellNode(const NodeInfo& node, Names names = Names::Shortened);  // %15 = MatMul
Phrase spellOperand(const Operand& operand);                             // %13 = ReLU; I64(42) = Float16
Phrase spellType(const TypeDetails& type);                  // Float32 (4, 84) as Float16 FRACTAL_NZ
Phrase spellTypedNode(const NodeInfo& node);                // %15 = MatMul  Float32 (4, 84)
Phrase spellChange(const ChangingNode& node);               // ← Float32 (4, 120)
Phrase spellSource(const std::optional<FrameInfo>& frame);  // train.py:24
Phrase spellAttribute(const Attribute& attribute, size_t longestValue);  // axis: I64(1)
Phrase spellShape(const std::optional<Shape>& shape);                    // (4, 84)
Phrase spellLine(const Place& place);                  // 207, for the first column of a table
Phrase spellCount(size_t count);                       // 12, for a column of counts
Phrase spellRanks(const std::vector<int64_t>& ranks);  // ranks 0-3, 8
Phrase spellMore(size_t count);                        // … 3 more; nothing for 0

// The long form of a type, with a tuple's items, symbolic sizes, and all that differs on the device.
Phrase spellWholeType(const TypeDetails& type, bool withUsualLayout = false);

// A long name without its middle, since both of its ends tell graphs apart.
std::string shortGraphName(std::string_view name);

}  // namespace irnav
