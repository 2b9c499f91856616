#include "helpers.h"
#include "testing/failure_fixture.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kRaisedInGraph = R"(epoch 1, loss 0.7
Traceback (most recent call last):
  File "/data/m.py", line 40, in <module>
    net(x)
  File "/env/site-packages/mindspore/graph/api.py", line 2354, in compile
    result = self._graph_executor.compile(
ValueError: For 'MatMul', got 8 and 6.

----------------------------------------------------
- C++ Call Stack: (For framework developers)
----------------------------------------------------
matmul.cc:43 Check
)";

constexpr std::string_view kNetworkTraceback = R"(
----------------------------------------------------
- The Traceback of Net Construct Code:
----------------------------------------------------
# 0 In file /data/m.py:9, 15~27
        return self.head(x)
# 1 In file /data/m.py:2, 4~8
    code
# 2 In file /env/site-packages/mindspore/ops/math.py:87, 11~20
    return op(x, w)
 (See file '/data/rank_0/om/analyze_fail.ir' for more details.)
Exception ignored in atexit callback
OSError: closed
)";

std::string matMulFailure(std::string_view message) {
  return failureDump(
      "subgraph @main() {  @1\n> 0\n  %0(r) = MatMul(%para1_x)  :: 2, 8 -> null  @2\n  Return(%0)\n}",
      message);
}

}  // namespace

TEST_CASE("explain reads a log that comes with no dump") {
  const TempFolder run;
  const Value log = at(run.write("train.log", std::string(kRaisedInGraph).append(kNetworkTraceback)));
  const Value result = ask("explain", log);
  CHECK(result["message"] == Value("For 'MatMul', got 8 and 6."));
  CHECK(fileAndLine(result["source"]) == "m.py:2");
  CHECK(result["traceback"].size() == 3);
  CHECK(result["log"]["line"] == Value(7));
  CHECK(result["node"].isNull());
  CHECK(contains(askForText("explain", log), "/data/rank_0/om/analyze_fail.ir"));

  SECTION("and the dump beside it, if that is of the same failure") {
    run.write("rank_0/om/analyze_fail.ir", matMulFailure("For 'MatMul', got 8 and 6.\n"));
    CHECK(ask("explain", log)["node"]["op"] == Value("MatMul"));
  }
  SECTION("but not a dump that a later failure left") {
    run.write("rank_0/om/analyze_fail.ir", matMulFailure("For 'MatMul', got 3 and 5.\n"));
    CHECK(ask("explain", log)["node"].isNull());
    CHECK(contains(warningsOf("explain", log), "another failure"));
  }
}

TEST_CASE("the line that called a compiled graph is not given as the line that failed") {
  const TempFolder run;
  const Value result = ask("explain", at(run.write("train.log", kRaisedInGraph)));
  CHECK(result["source"].isNull());
  CHECK(fileAndLine(result["called_from"]) == "m.py:40");
}

TEST_CASE("outside a graph, Python's traceback has the line") {
  const TempFolder run;
  const Value result = ask("explain", at(run.write("train.log", R"(Traceback (most recent call last):
  File "/data/m.py", line 40, in <module>
    net(x)
  File "/data/m.py", line 12, in construct
    return ops.matmul(x, self.w)
  File "/env/site-packages/mindspore/ops/math.py", line 87, in matmul
    return op(x, w)
ValueError: For 'MatMul', got 8 and 6.
)")));
  CHECK(fileAndLine(result["source"]) == "m.py:12");
  CHECK(result["source"]["text"] == Value("return ops.matmul(x, self.w)"));
}

TEST_CASE("a log of release 1.x has its call stack inside the message") {
  const TempFolder run;
  const Value result = ask("explain", at(run.write("train.log", R"(TypeError: utils.cc:12 Check] Wrong type.
The function call stack (See file '/data/rank_0/om/analyze_fail.dat' for more details):
# 0 In file /data/m.py(9)
        return self.head(x)
# 1 In file /data/m.py(4)
        return x + w
)")));
  CHECK(fileAndLine(result["source"]) == "m.py:4");
  CHECK_FALSE(contains(result["message"].string(), "call stack"));
}

TEST_CASE("a text without an error of the compiler is no log to explain") {
  const TempFolder run;
  CHECK(contains(errorOf("explain", at(run.write("train.log", "epoch 1\nKeyError: 'lr'\n"))),
                 "not an IR dump"));
}

}  // namespace irnav::testing
