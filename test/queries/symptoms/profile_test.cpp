#include <fmt/format.h>

#include "symptom_testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kBlock = "Default/network-WithLossCell/_backbone-Encoder/blocks-CellList/0-Block/";
constexpr std::string_view kHostHeader = "op_type,full_op_name,op_occurrences,op_total_time(ms)\n";

double sumOfTimes(const Value& rows, std::string_view key) {
  double sum = 0;
  for (const Value& row : rows.items()) sum += row[key].real();
  return sum;
}

}  // namespace

TEST_CASE("profile joins each kernel to its node, and sums by line and by Cell") {
  const std::string place =
      GENERATE("attention", "attention/dump", "attention/profile", "attention/dump/graph_build_0_0095.ir");
  const Value run = at(example(place));
  const Value kernels = ask("profile", run);
  REQUIRE(kernels.size() == 97);
  CHECK(warningsOf("profile", run).empty());
  CHECK(std::ranges::is_sorted(kernels.items(), std::greater(),
                               [](const Value& each) { return each["microseconds"].real(); }));
  for (const Value& kernel : kernels.items()) {
    if (kernel["op"] == Value("Softmax")) CHECK(fileAndLine(kernel["source"]) == "train.py:21");
    if (kernel["op"] == Value("SGD")) CHECK(kernel["phase"] == Value("update"));
    // A lowered gradient has lost its marks, and its name says nothing of a Cell.
    if (contains(kernel["scope"].string(), "_SoftmaxBackward")) CHECK(kernel["phase"] == Value("backward"));
  }
  CHECK(std::abs(sumOfTimes(ask("profile", with(run, "by", "line")), "microseconds") -
                 sumOfTimes(kernels, "steady")) < 1);
  CHECK(has(textsOf(ask("profile", with(run, "by", "cell")), "cell"), "blocks.2.up"));
}

TEST_CASE("a slow first call counts in the total, and is set apart in the text") {
  const CopiedRun run("attention");
  run.remove("profile");
  run.write("p/cpu_op_detail_info_0.csv",
            fmt::format("{0}Softmax,{1}Softmax-op0,3,902\nTanh,{1}Tanh-op0,3,300\n", kHostHeader, kBlock));
  run.write("p/cpu_op_execute_timestamp_0.txt",
            fmt::format("{0}Softmax-op0;HostCpuOps;20,1,0 10,900,0 30,1,0 \n{0}Tanh-op0;HostCpuOps;11,100,0 "
                        "21,100,0 31,100,0 \n",
                        kBlock));
  const Value kernels = ask("profile", at(run.path()));
  CHECK(textsOf(kernels, "op") == Words{"Softmax", "Tanh"});
  CHECK(kernels.at(0)["microseconds"].real() == 902000);
  CHECK(kernels.at(0)["first_call"].real() == 900000);
  CHECK(kernels.at(0)["steady"].real() == 3000);
  CHECK(kernels.at(1)["first_call"].isNull());
  const std::string text = askForText("profile", at(run.path()));
  CHECK(text.find("= Tanh") < text.find("= Softmax"));
  CHECK(contains(text, "900.0 ms  then  1.0 ms"));
  const std::string folded = askForText("profile", with(at(run.path()), "format", "folded"));
  CHECK(contains(
      folded,
      "forward;x = block(x) (train.py:34);hidden = ops.tanh(self.up(x)) (train.py:23);Tanh 300000\n"));
  CHECK(contains(folded, "(train.py:21);Softmax 899000\n"));
}

TEST_CASE("Ascend's tasks are summed under the kernel that launched them") {
  const CopiedRun run("attention");
  run.remove("profile");
  run.write(
      "p/h_1_ascend_ms/PROF_1/out/op_summary_1.csv",
      fmt::format("Op Name,OP Type,Task Start Time(us),Task Duration(us)\n{}Tanh-op0,Tanh,1,7\n", kBlock));
  CHECK(ask("profile", at(run.path())).at(0)["microseconds"].real() == 7);
  run.write("p/h_1_ascend_ms/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
            fmt::format("Name,Type,Start Time(us),Duration(us),Input Shapes\n"
                        "Kernel::KernelLaunch::{0}Tanh-op0/aclnnTanh_Cast,Cast,1.5\t,2,\"\"\"4,8\"\"\"\n"
                        "Kernel::KernelLaunch::{0}Tanh-op0/aclnnTanh_Tanh,Tanh,4.5\t,10,\"\"\"4,8\"\"\"\n"
                        "hcom_allReduce__1,hcom_allReduce_,20,5,N/A\n",
                        kBlock));
  const Value kernels = ask("profile", at(run.path()));
  REQUIRE(kernels.size() == 2);
  CHECK(kernels.at(0)["microseconds"].real() == 12);
  CHECK(kernels.at(0)["calls"] == Value(1));
  CHECK(fileAndLine(kernels.at(0)["source"]) == "train.py:23");
  CHECK(fileAndLine(kernels.at(1)) == "kernel_details.csv:4");
  CHECK(contains(warningsOf("profile", at(run.path())),
                 "no node in the dump for 1 kernel, such as hcom_allReduce__1"));
}

TEST_CASE("profile names what is wrong with its files, and uses the rest") {
  const CopiedRun run("lenet");
  SECTION("there are none") {
    CHECK(ask("profile", at(run.path())) == Value::list());
    CHECK(contains(warningsOf("profile", at(run.path())), "mindspore.Profiler"));
  }
  SECTION("they are of another run") {
    run.add("attention/profile", "profile");
    CHECK(contains(warningsOf("profile", at(run.path())), "of another run"));
    CHECK(!contains(toJson(ask("profile", at(run.path()))), "train.py"));
  }
  SECTION("rows are damaged") {
    run.write("cpu_op_detail_info_0.csv",
              std::string(kHostHeader) + "A,a/A-op0,1,soon\nB,a/B-op0,1,2\nC,a/C-op0,1,-1\nD,a/D");
    CHECK(textsOf(ask("profile", at(run.path())), "op") == Words{"B"});
    CHECK(contains(warningsOf("profile", at(run.path())), "3 rows left out"));
  }
  SECTION("a column is missing") {
    run.write("cpu_op_detail_info_0.csv", "op_type,full_op_name\nA,a/A-op0\n");
    CHECK(contains(errorOf("profile", at(run.path())), "op_total_time"));
  }
}

TEST_CASE("a run does not borrow the profile of the run beside it") {
  const CopiedRun runs("lenet");
  runs.add("attention", "other");
  CHECK(ask("profile", at(runs.path("dump"))) == Value::list());
}

TEST_CASE("describe adds a kernel's bytes and time, in any stage of its graph") {
  for (const char* stage :
       {"graph_build_0_0095.ir", "hwopt_comm_after_kernel_select_kernel_graph0_0090.ir"}) {
    const Value softmax =
        ask("find", with(at(example("attention/dump/") + "/" + stage), "op", "Softmax")).at(0);
    const Value node =
        ask("describe", position(softmax["path"].string(), static_cast<int>(softmax["line"].integer())));
    CHECK(node["bytes"] == Value(4 * 256 * 256 * 4));
    CHECK(node["alive_at_peak"] == Value(true));
    CHECK(node["microseconds"].real() > 0);
  }
  CHECK(ask("describe", position(lenetKernels(), 207))["bytes"].isNull());
}

TEST_CASE("annotations give each line what it and its calls became, and follow a line that moved") {
  const CopiedRun run("attention");
  const Value lines = ask("annotations", at(run.path("train.py")));
  CHECK(linesOf(lines) == Lines{20, 21, 22, 23, 24, 34});
  const Value softmax = itemAtLine(lines, 21);
  CHECK(shapeText(softmax["shapes"].at(0)) == "(4, 256, 256)");
  CHECK(softmax["ops"] == Value::list({"Softmax"}));
  CHECK(softmax["kernels"] == Value(3));
  CHECK(softmax["bytes"] == ask("memory", at(run.path()))["lines"].at(0)["bytes"]);
  CHECK(itemAtLine(lines, 34)["microseconds"].real() > 5 * softmax["microseconds"].real());

  std::string script = "# A new line\n" + readFile(run.path("train.py"));
  script.replace(script.find("ops.tanh"), 8, "ops.relu");
  const TempFolder elsewhere;
  const Value edited = with(at(elsewhere.write("train.py", script)), "run", run.path("dump"));
  CHECK(linesOf(ask("annotations", edited)) == Lines{21, 22, 23, 25, 35});
  CHECK(contains(warningsOf("annotations", edited), "changed since the run"));
}

}  // namespace irnav::testing
