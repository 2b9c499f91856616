#include "readers/mindspore/borrowed_frames.h"

#include <algorithm>

#include "readers/mindspore/call_sites.h"
#include "support/hash_table.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// What a stack passes between its innermost user frame and its operator.
struct Descent {
  const Frame* line = nullptr;  // that user frame
  bool entersCell = false;      // library code, which is compiled once for each Cell
  bool entersFunction = false;  // library code that all Cells share
};

bool isCellCode(const Frame& frame) { return contains(frame.path, "/nn/") || contains(frame.path, "\\nn\\"); }

class BorrowedFrames {
 public:
  BorrowedFrames(const Program& program, Clues& clues)
      : dump_(program.dump), traits_(program.traits), clues_(clues.nodes) {
    for (const Frame& frame : traits_.frames) isCellCode_.push_back(isCellCode(frame));
    descents_.reserve(traits_.stacks.size());
    for (const Stack& stack : traits_.stacks) descents_.push_back(descend(stack));
  }

  void mark() {
    HashTable<uint32_t> copies(dump_.nodeCount() / 4);
    std::vector<Hash> keys(dump_.nodeCount());
    bool hasBackward = false;
    bool hasForward = false;
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      if (traits_.nodes[node].stackCount == 0 || !dump_.node(node).isOperation()) continue;
      keys[node] = copyKey(node);
      ++copies.tryAdd(keys[node]).first;
      (traits_.nodes[node].backward ? hasBackward : hasForward) = true;
    }
    // The other copies may be in another kernel graph, unless this one is a whole training step.
    const bool showsAllCopies = !isKernelGraph() || (hasBackward && hasForward);
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      const NodeTraits& own = traits_.nodes[node];
      if (own.stackCount == 0 || !dump_.node(node).isOperation()) continue;
      const Descent& descent = descents_[own.firstStack];
      const bool hasCopies = *copies.find(keys[node]) > 1;
      // A graph that is not yet inlined stands for all its copies.
      const bool mayBeCopy = !showsAllCopies || dump_.node(node).graph != dump_.entry() || hasCopies;
      SourceClues& clues = clues_[node];
      clues.ownsPath = descent.entersCell && !descent.entersFunction && !mayBeCopy && !own.backward;
      if (descent.line == nullptr) continue;
      // Before release 2.5, what a library generates bears the frame of its first caller, and no other.
      const bool mayHideLibrary = descent.line->column == 0 && hasCopies;
      clues.mayBorrowLine = descent.line->shared || descent.entersFunction || mayHideLibrary ||
                            (descent.entersCell && mayBeCopy) || endsEarly(descent);
    }
    doubtGradients();
  }

 private:
  Descent descend(const Stack& stack) {
    Descent descent;
    for (const uint32_t id : stack.frames) {
      const Frame& frame = traits_.frames[id];
      if (frame.user && descent.line != nullptr && frame.place != descent.line->place) {
        callers_.tryAdd(frame.place);
      } else if (frame.user) {
        descent.line = &frame;
      } else if (descent.line == nullptr) {
        (isCellCode_[id] ? descent.entersCell : descent.entersFunction) = true;
      }
    }
    return descent;
  }

  // A node that has lost its own frame shows that of a call further out, or of a whole function or loop.
  bool endsEarly(const Descent& descent) const {
    // The call of a Cell in a loop shows the line of the loop.
    if (trimLeft(descent.line->text).starts_with("for ") && descent.entersCell) return true;
    return !descent.entersCell &&
           (callers_.find(descent.line->place) != nullptr || spansFunction(*descent.line));
  }

  // Equal for the copies of one node that claim the same line.
  Hash copyKey(NodeId node) const {
    const NodeTraits& own = traits_.nodes[node];
    const Frame* line = descents_[own.firstStack].line;
    Hash key = mix(dump_.op(node).hash(), own.backward ? 1 : 0, traits_.innermostFrame(node)->place,
                   line == nullptr ? 0 : line->place, clues_[node].path.hash());
    if (own.backward) {
      for (const Atom constant : traits_.constants(node)) key = mix(key, constant.hash());
    }
    return key;
  }

  bool isKernelGraph() const {
    const NodeId header = dump_.entry() == kNone ? kNone : dump_.graph(dump_.entry()).header;
    return header == kNone || traits_.nodes[header].label.text() == "kernel_graph";
  }

  // A gradient rule is compiled once too. Its frames are good only if they are those of its one forward node.
  void doubtGradients() {
    HashTable<Hash> lines(dump_.nodeCount() / 8);  // by id: the line of all its forward nodes, or 0
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      const NodeTraits& own = traits_.nodes[node];
      if (own.id.empty() || own.backward) continue;
      const Frame* line = own.stackCount == 0 ? nullptr : descents_[own.firstStack].line;
      const Hash place = line == nullptr || clues_[node].mayBorrowLine ? 0 : line->place;
      const auto [known, isNew] = lines.tryAdd(own.id.hash(), place);
      if (known != place) known = 0;
    }
    for (NodeId node = 0; node < dump_.nodeCount(); ++node) {
      const NodeTraits& own = traits_.nodes[node];
      if (own.gradientOf.empty() || own.stackCount == 0 || descents_[own.firstStack].line == nullptr)
        continue;
      const Hash* forward = lines.find(own.gradientOf.hash());
      if (forward == nullptr || *forward != descents_[own.firstStack].line->place)
        clues_[node].mayBorrowLine = true;
    }
  }

  const Dump& dump_;
  const Traits& traits_;
  std::vector<SourceClues>& clues_;
  std::vector<bool> isCellCode_;   // by frame
  std::vector<Descent> descents_;  // by stack
  HashTable<bool> callers_;        // the user frames that have another further in
};

}  // namespace

void markBorrowedFrames(const Program& program, Clues& clues) { BorrowedFrames(program, clues).mark(); }

}  // namespace irnav::mindspore
