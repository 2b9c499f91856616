// Tensor dumps for tests: copies of the bundled runs to damage, and small made-up ones.
#pragma once

#include <limits>

#include "testing/testing.h"

namespace irnav::testing {

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

std::string npyOf(const std::vector<float>& values);

// The first file under `folder` whose path has all of these parts.
std::string tensorFile(const std::string& folder, const std::vector<std::string>& parts);

class CopiedRun : public TempFolder {
 public:
  explicit CopiedRun(std::string_view exampleName);
};

// A kernel graph with the input x and the weight w, whose last statement is returned.
class MadeRun : public TempFolder {
 public:
  // Each statement is such as "Mul(%x, %0)". C stands for a constant.
  explicit MadeRun(const std::vector<std::string>& statements, int rank = 0);

  using Tensors = std::map<std::string, std::vector<float>>;  // by operand: %x, %w, %0, C
  // Dumps each kernel's operands and result. The last kernel has the earliest time, so only edges give the
  // order.
  void dump(int step, const Tensors& tensors) const;

 private:
  std::vector<std::string> statements_;
  std::vector<std::string> names_;
  std::string top_;
};

// "Exp kernel, Log kernel" for a list of findings.
std::string causesOf(const Value& findings);

}  // namespace irnav::testing
