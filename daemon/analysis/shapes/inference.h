// Computes each node's shape and type from the entry's parameters down, by running the program on abstracts.
// A graph is run once for each call, so that functions, tuples and constants keep their meaning, and a node's
// answer is what holds in all its runs. A loop is run until the abstracts of its variables stop changing.
//
// An operator without a rule takes the dump's word if its operands are as the dump states. Otherwise it is
// unknown. Nothing is guessed.
#pragma once

#include <vector>

#include "analysis/shapes/application.h"
#include "model/operator.h"
#include "model/traits.h"
#include "support/task.h"

namespace irnav {

// What a node's abstract rests on. Over several runs, the last in this list counts.
enum class Grounds : uint8_t {
  NotRun,
  Rule,    // or it only hands a value on
  Stated,  // the dump's word
  None,
};

struct Inference {
  struct Fault {
    NodeId node = kNone;
    Misfit misfit;
  };
  // One run of a collective.
  struct Exchange {
    NodeId node = kNone;
    AbstractRef tensor;  // what this rank puts in; for a receive, what it gets
  };

  std::vector<AbstractRef> values;  // by NodeId; never null
  std::vector<Grounds> grounds;
  std::vector<uint32_t> order;      // by NodeId: a node comes after all that it needs
  std::vector<Fault> faults;        // one for each node at most, in that order
  std::vector<Exchange> exchanges;  // as they run, with both arms of a branch and one turn of a loop
  bool complete = true;             // false where calls nest too deeply or too often to run them all

  // The node's tensor where the dump states another shape or none, else null.
  const Abstract* correction(const Semantics& semantics, NodeId node) const;
  size_t memoryBytes() const;
};

Inference inferShapes(const Program& program, const Semantics& semantics, const Task& task);

}  // namespace irnav
