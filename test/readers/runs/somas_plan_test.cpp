#include "readers/runs/somas_plan.h"

#include "analysis/symptoms/lifetimes.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

MemoryPlan planOf(const std::string& rows, std::string_view end = "Total Memory Size after reused:4096\n") {
  return runs::readSomasPlan(Source::fromText("All Tensors:\n" + rows + std::string(end)), Task());
}

using Curve = std::vector<int64_t>;

const std::string kRows =
    "%0T\t#512S\t#400S\t&0\tUnion\tLifeLongNone\t0\t1\ta/Neg-op0\n"
    "%1T\t#512S\t#400S\t&0\tUnion\tLifeLongNone\t1\t2\ta/Reshape-op0\n"
    "%2T\t#1024S\t#1000S\t&512\tWorkspace\tLifeLongNone\t2\t2\ta/Sort-op0\n"
    "%3T\t#0S\t#400S\t&0\tGraphOutput\tLifeLongNone\t3\t3\ta/Neg-op1\n";

}  // namespace

TEST_CASE("a life includes both ends, and a union counts once") {
  const MemoryPlan plan = planOf(kRows + "All Union Tensors Info:\nunion tensors: [%0T %1T ]\n");
  CHECK(liveBytes(plan) == Curve{512, 512, 1536, 0});
  CHECK(plan.kernels[3].resultBytes == 400);
  CHECK(plan.reserved == 4096);
  CHECK(plan.problems.empty());
}

TEST_CASE("a lifelong tensor holds its memory beyond its kernels") {
  CHECK(liveBytes(planOf(kRows + "%4T #8S #8S &0 Common LifeLongGraphEnd 2 2 a/Sort-op0\r\n")) ==
        Curve{512, 1024, 1544, 8});
}

TEST_CASE("rows that lie are reported and skipped") {
  const std::string row = GENERATE("%9T\t#8S\t#8S\t&0\tCommon\tLifeLongNone\t3\t1\tx\n",
                                   "%9T\t#8S\t#8S\t&0\tCommon\tLifeLongNone\t0\t99999999999\tx\n",
                                   "%9T\t#-8S\t#8S\t&0\tCommon\tLifeLongNone\t0\t1\tx\n",
                                   "%0T\t#8S\t#8S\t&0\tCommon\tLifeLongNone\t0\t1\tx\n", "%9T\t#8S\n");
  const MemoryPlan plan = planOf(kRows + row);
  REQUIRE(plan.problems.size() == 1);
  CHECK(plan.problems[0].line == 6);
  CHECK(liveBytes(plan) == Curve{512, 1024, 1536, 0});
}

TEST_CASE("a plan that is cut says so") {
  CHECK(contains(planOf(kRows, "").problems.at(0).message, "ends early"));
}

}  // namespace irnav::testing
