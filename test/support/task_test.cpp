#include "support/task.h"

#include <algorithm>
#include <vector>

#include "support/error.h"
#include "testing/testing.h"

using namespace irnav;

TEST_CASE("loops inside loops take each step once, also after one has failed") {
  constexpr size_t kInner = 500;
  const Task task;
  const auto failing = [&](size_t /*outer*/) {
    parallelFor(kInner, task, [&](size_t inner) {
      if (inner == kInner / 2) throw Error("no");
    });
  };
  CHECK_THROWS_AS(parallelFor(3, task, failing), Error);
  std::vector<int> taken(7 * kInner);
  parallelFor(7, task, [&](size_t outer) {
    parallelFor(kInner, task, [&](size_t inner) { ++taken[outer * kInner + inner]; });
  });
  CHECK(std::ranges::count(taken, 1) == std::ssize(taken));
}
