// Tells what an operation is for from the words in its name, which dialects choose much alike.
#pragma once

#include <unordered_map>

#include "model/traits.h"

namespace irnav::mlir {

class Crafts {
 public:
  Craft of(const Dump& dump, const Traits& traits, NodeId node);
  // An operation that only applies its body, as linalg.generic does, has the job of what stands in it.
  static void readBodies(const Dump& dump, std::vector<Craft>& crafts);

 private:
  std::unordered_map<Hash, Craft> byOperator_;
  std::unordered_map<Hash, Craft> byType_;
};

}  // namespace irnav::mlir
