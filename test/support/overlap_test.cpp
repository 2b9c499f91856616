#include "support/overlap.h"

#include <numeric>

#include "support/error.h"
#include "testing/testing.h"

using namespace irnav;

TEST_CASE("a pipeline hands over every result, in order") {
  std::vector<int> slots(GENERATE(1, 4));
  std::vector<int> seen;
  int next = 0;
  overlap(
      slots.size(), Task(),
      [&](size_t slot) {
        slots[slot] = next++;
        return next < 5000;
      },
      [&](size_t slot) { seen.push_back(slots[slot]); });
  std::vector<int> expected(5000);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK((seen == expected));
}

TEST_CASE("an error on either side ends the pipeline") {
  const auto fail = [](size_t /*slot*/) -> bool { throw Error("no"); };
  const auto goOn = [](size_t /*slot*/) { return true; };
  CHECK_THROWS_AS(overlap(4, Task(), fail, goOn), Error);
  CHECK_THROWS_AS(overlap(4, Task(), goOn, fail), Error);
}
