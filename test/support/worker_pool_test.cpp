#include "support/worker_pool.h"

#include <latch>

#include "testing/testing.h"

namespace irnav {
namespace {

TEST_CASE("a query runs while every background thread is busy, and each lane keeps its order") {
  std::vector<int> order;
  std::latch queryDone(1);
  std::latch allDone(1);
  WorkerPool pool(1, 1);
  pool.submit(Task::Priority::Background, [&] { queryDone.wait(); });
  pool.submit(Task::Priority::Background, [&] { order.push_back(2); });
  pool.submit(Task::Priority::Background, [&] {
    order.push_back(3);
    allDone.count_down();
  });
  pool.submit(Task::Priority::Query, [&] {
    order.push_back(1);
    queryDone.count_down();
  });
  allDone.wait();
  CHECK(order == std::vector{1, 2, 3});
}

}  // namespace
}  // namespace irnav
