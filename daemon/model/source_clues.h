// What a reader can tell about where a node came from, in a format whose printed frames may be wrong.
//
// Such a compiler compiles a function once, and every copy that it inlines keeps the frames and scope of one
// caller. We call those borrowed. analysis/provenance works the true ones out from these clues.
#pragma once

#include <cstdint>

#include "model/traits.h"

namespace irnav {

// In SourceClues::member, it stands for the round of the loop that makes the call.
constexpr char kLoopRound = '*';

// A Cell is an object of the user's model, with code, weights and other Cells as its attributes. A path names
// attributes with dots between them, as the names of weights do.
struct SourceClues {
  // How keyword arguments and dictionaries carry values, until inlining removes them.
  enum class Packing : uint8_t {
    None,
    Keyword,     // its value is operand 1, with or without a keyword on it
    Dictionary,  // of the items of operand 1
    Entry,       // of the dictionary that is operand 0
  };

  Atom keys;           // of a Dictionary or an Entry, one on each line
  Atom path;           // of the Cell in its scope, wrappers included: network.backbone.layers.0
  Atom member;         // of a call: the path that its line calls, from the calling Cell: norm, layers.*
  Atom weight;         // of a collective: the weight whose gradient or pieces it carries
  Atom recomputation;  // what a node shares with the copy of it that the backward pass computes again
  Atom gradientOf;     // of a gradient node: the operator of its forward node
  // Its line in the function that its graph was compiled from, for CluedProgram::frameAt. For a graph,
  // that function. kNone in what the compiler generated.
  uint32_t site = kNone;
  Packing packing = Packing::None;
  bool isRecomputedCopy = false;
  bool siteIsGuessed = false;     // the dump gives it none, so it has a neighbour's
  bool mayBorrowLine = false;     // the innermost user frame that is printed
  bool ownsPath = false;          // `path` is surely not borrowed
  bool isCell = false;            // a graph that is the code of a Cell
  bool isReused = false;          // such a graph that serves several Cells, under the path of one
  bool isKernel = false;          // a graph that is the body of a fused kernel
  bool finishesOperand = false;   // an inserted node that completes the work of the node before it
  bool hasDefaultLayout = false;  // the compiler chose how to split it over devices
};

// They are worked out from the traits when provenance first needs them, and own their data.
struct Clues {
  std::vector<SourceClues> nodes;  // by NodeId; empty in a format whose frames are always right
  std::vector<Frame> sites;        // those that the dump does not print, numbered after Traits::frames
  AtomPool atoms;

  size_t memoryBytes() const {
    return nodes.capacity() * sizeof(SourceClues) + sites.size() * 2 * sizeof(Frame) + atoms.memoryBytes();
  }
};

// What analysis/provenance works on.
struct CluedProgram : Program {
  const Clues& clues;

  const Frame& frameAt(uint32_t site) const {
    return site < traits.frames.size() ? traits.frames[site] : clues.sites[site - traits.frames.size()];
  }
};

}  // namespace irnav
