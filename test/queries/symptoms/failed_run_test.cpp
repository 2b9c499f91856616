#include <fmt/format.h>

#include "symptom_testing.h"

namespace irnav::testing {
namespace {

std::string logOfKernel(std::string_view error) {
  const std::string real = readFile(example("index-error/train.log"));
  const size_t start = real.find("RuntimeError");
  return real.substr(0, start).append(error).append(real.substr(real.find('\n', start)));
}

constexpr std::string_view kTensor = "<Tensor[Float32], ({})>";

// Two nodes of one operator, on lines 10 and 11 of a graph whose inputs have these shapes.
std::string twoNodes(std::string_view op, const Words& shapes, std::string_view first,
                     std::string_view second) {
  std::string text = "# IR entry: @kernel_graph0\n# Total subgraphs: 1\n# Total params: 4\n# Params:\n";
  for (size_t at = 0; at < shapes.size(); ++at)
    text += fmt::format("%para{}_{}: {}\n", at + 1, "abcd"[at], fmt::format(kTensor, shapes[at]));
  return text + fmt::format(
                    "subgraph @kernel_graph0() {{\n  %0(x) = PrimFunc_{0}({1})\n  %1(y) = "
                    "PrimFunc_{0}({2})\n  Return(%1)\n}}\n",
                    op, first, second);
}

}  // namespace

TEST_CASE("explain finds the kernel that fits a log's numbers, from the log or the run") {
  const std::string place = GENERATE("index-error/train.log", "index-error", "index-error/dump");
  const Value result = ask("explain", at(example(place)));
  CHECK(result["node"]["op"] == Value("Gather"));
  CHECK(fileAndLine(result["source"]) == "train.py:20");
  CHECK(fileAndLine(result["called_from"]) == "train.py:28");
  CHECK(result["stale"] == Value(false));
  CHECK(result["candidates"].size() == 0);
}

TEST_CASE("explain does not choose where the log does not") {
  const CopiedRun run("index-error");
  const Value log = at(run.path("train.log"));
  SECTION("all fit") {
    run.write("train.log", logOfKernel("RuntimeError: For 'Gather', index 7 is wrong"));
    CHECK(ask("explain", log)["candidates"].size() == 3);
    CHECK(ask("explain", log)["source"].isNull());
  }
  SECTION("none fits") {
    run.write("train.log",
              logOfKernel("RuntimeError: For 'Gather', it should be in the range [0, 9), but got 40"));
    CHECK(contains(askForText("explain", log), "may be of another run"));
  }
  SECTION("there is no dump") {
    run.remove("dump");
    CHECK(contains(askForText("explain", log), "MS_DEV_SAVE_GRAPHS"));
  }
  CHECK(ask("explain", log)["node"].isNull());
}

TEST_CASE("a kernel that the log names has its node's line, and the complaint that was logged before") {
  const CopiedRun run("index-error");
  run.write(
      "train.log",
      "[ERROR] KERNEL(1,2,python):2026 [gather.cc:119] LaunchKernel] For 'Gather', an index is wrong\n" +
          logOfKernel("RuntimeError: \n----------\n- Kernel error:\n----------\n"
                      "Launch kernel failed: Default/hours-Embedding/Gather-op0"));
  const Value result = ask("explain", at(run.path("train.log")));
  CHECK(fileAndLine(result["source"]) == "train.py:21");
  CHECK(result["message"].string().starts_with("For 'Gather', an index is wrong"));
}

TEST_CASE("each kind of number in a kernel's error rules the other node out") {
  struct Case {
    std::string op;
    Words shapes;
    std::string first, second, error;
  };
  const Case test = GENERATE(values<Case>({
      {"Gather",
       {"30, 6", "2", "1", "1"},
       "%para1_a, %para2_b, I64(0), I64(0)",
       "%para1_a, %para2_b, I64(1), I64(0)",
       "For 'Gather', the 'input_indices' should be in the range [0, 6), but got 30, error_code[58]"},
      {"GatherD",
       {"5, 9", "2, 5", "2, 2", "1"},
       "%para1_a, I64(1), %para3_c",
       "%para2_b, I64(1), %para3_c",
       "For 'GatherD', the value of 'index' must be in [-5, 5), but got: 7"},
      {"ScatterNd",
       {"2, 1", "2, 3", "1", "1"},
       "%para1_a, %para2_b, (I64(6), I64(4))",
       "%para1_a, %para2_b, (I64(4), I64(3))",
       "For 'ScatterNd', each element in 'indices' should be smaller than the value of shape, but got 6 and "
       "got the value of shape 4"},
      {"Reshape",
       {"-1, 6", "1", "1", "1"},
       "%para1_a, (I64(-1), I64(4))",
       "%para1_a, (I64(-1), I64(5))",
       "For primitive[Reshape], but got x_shape: [const vector]{7, 6}, and out_shape: [const vector]{8, 5}"},
      {"Add",
       {"-1", "5", "3", "1"},
       "%para1_a, %para2_b",
       "%para1_a, %para3_c",
       "For 'Add', the value of input1.shape[1] must be 1 or -1, but got input1.shape = [4] and input2.shape "
       "= [3]"},
      {"MatMul",
       {"2, -1", "10, 6", "4, 10", "1"},
       "%para1_a, %para2_b, Bool(0), Bool(1)",
       "%para1_a, %para3_c, Bool(0), Bool(1)",
       "For 'MatMul' the input dimensions must be equal, but got 'x1_col': 9 and 'x2_row': 10."},
  }));
  CAPTURE(test.op);
  const TempFolder run;
  run.write("dump/graph_build_0_0001.ir", twoNodes(test.op, test.shapes, test.first, test.second));
  const Value result = ask("explain", at(run.write("train.log", logOfKernel("ValueError: " + test.error))));
  CHECK(result["node"]["name"] == Value("%1"));
}

TEST_CASE("a failure is stale once a later run has compiled in its folder") {
  const CopiedRun run("index-error");
  run.remove("train.log");
  run.add("shape-error/rank_0", "rank_0");
  run.date("rank_0", 100);
  SECTION("the dump is newer") {
    run.date("dump", 200);
    CHECK(ask("explain", at(run.path()))["stale"] == Value(true));
    CHECK(contains(askForText("explain", at(run.path("rank_0/om/analyze_fail.ir"))), "earlier run"));
    CHECK(ask("overview", at(run.path()))["failure"]["stale"] == Value(true));
  }
  SECTION("the failed run rewrote only the first stage") {
    run.date("dump", 0);
    run.date("dump/00_bootstrap_0000.ir", 99);
    CHECK(ask("explain", at(run.path()))["stale"] == Value(false));
    CHECK(ask("overview", at(run.path()))["dumps"]["leftovers"].integer() > 0);
  }
  SECTION("the times are those of a copy") {
    int seconds = 300;
    for (const std::string& file : filesUnder(run.path("dump")))
      run.date(relativePath(file, run.path()), seconds--);
    CHECK(ask("explain", at(run.path()))["stale"] == Value(false));
  }
  SECTION("the later run failed too, while it ran") {
    run.date("dump", 200);
    run.add("index-error/train.log", "train.log");
    const Value result = ask("explain", at(run.path()));
    CHECK(result["node"]["op"] == Value("Gather"));
    CHECK(result["stale"] == Value(false));
  }
}

}  // namespace irnav::testing
