#include <filesystem>
#include <fstream>

#include "queries/tensors/kernel_values.h"
#include "queries/tensors/nonfinite.h"
#include "queries/tensors/tensor_testing.h"
#include "support/error.h"

namespace irnav {
namespace {

using namespace testing;

Value runAt(const std::string& path) { return Value::map({{"path", path}}); }
std::string nonfiniteIn(const TempFolder& run) { return causesOf(ask("nonfinite", runAt(run.path()))); }

TEST_CASE("a NaN that is born in a gradient leads to the forward line") {
  const Value found = ask("nonfinite", runAt(example("nan-gradient")));
  REQUIRE(causesOf(found) == "SqrtGrad kernel");
  const Value& cause = found.at(0);
  CHECK(cause["step"] == Value(1));
  CHECK(cause["source"]["line"] == Value(19));
  CHECK(cause["source"]["path"] == Value(example("nan-gradient/train.py")));
  CHECK(cause["tensor"] == Value(tensorFile(example("nan-gradient"), {"/0/1/SqrtGrad", "output.0"})));
  CHECK(cause["operands"].at(0)["values"]["min"] == Value(0.0));
  CHECK(cause["operands"].at(0)["earlier"]["min"].real() > 0.9);
  CHECK(cause["weights"] == Value::list({"hidden.weight"}));

  for (const auto* place :
       {"dump", "tensors", "train.log", "tensors/rank_0/Net/0/1", "dump/graph_build_0_0095.ir"})
    CHECK(ask("nonfinite", runAt(joinPath(example("nan-gradient"), place))).at(0)["line"] == cause["line"]);
  // A step later it has reached the weights.
  CHECK(causesOf(ask("nonfinite", runAt(example("nan-gradient")).set("step", 2))) == "MatMul weight");
}

TEST_CASE("an overflow of Float16 is found, and Float32 bytes under that label are not") {
  const Value found = ask("nonfinite", runAt(example("nan-overflow")));
  REQUIRE(causesOf(found) == "Cast kernel");
  CHECK(found.at(0)["step"] == Value(2));
  CHECK(found.at(0)["values"]["positive_inf"] == Value(4));
  CHECK(contains(askForText("nonfinite", runAt(example("nan-overflow"))), "12 of them say Float16"));
}

TEST_CASE("masks from a constant and from a logarithm are no finding") {
  CHECK(ask("nonfinite", runAt(example("masks"))) == Value::list());
  CHECK(contains(askForText("nonfinite", runAt(example("masks"))),
                 "in Log at train.py:21, which end in Softmax"));
}

TEST_CASE("the tensor dump's own graphs serve where no IR was saved") {
  const Value found = ask("nonfinite", runAt(example("nan-branch")));
  CHECK(causesOf(found) == "Log kernel");
  CHECK(found.at(0)["graph"] == Value("kernel_graph6"));
  CHECK(found.at(0)["source"]["line"] == Value(13));
  CHECK(contains(warningsOf("nonfinite", runAt(example("nan-branch"))), "MS_DEV_SAVE_GRAPHS"));
}

TEST_CASE("what brings a NaN or an infinity is named") {
  const MadeRun run({"Mul(%x, %w)", "Neg(%0)"});
  SECTION("an input") {
    run.dump(0, {{"%x", {kNan, 1}}, {"%w", {1, 1}}, {"%0", {kNan, 1}}, {"%1", {kNan, -1}}});
    CHECK(nonfiniteIn(run) == "Mul input");
  }
  SECTION("a weight, even with only -inf") {
    run.dump(0, {{"%x", {1, 1}}, {"%w", {-kInf, 1}}, {"%0", {-kInf, 1}}, {"%1", {kInf, -1}}});
    CHECK(nonfiniteIn(run) == "Mul weight");
  }
  SECTION("an output that only its reader's file shows") {
    run.dump(0, {{"%x", {1e30F, 1}}, {"%w", {1e30F, 1}}, {"%0", {kInf, 1}}, {"%1", {-kInf, -1}}});
    std::filesystem::remove(tensorFile(run.path(), {"Mul.", "output"}));
    CHECK(nonfiniteIn(run) == "Mul kernel");
  }
}

TEST_CASE("a mask is at fault only where it turns into something worse") {
  const MadeRun run({"Exp(%w)", "Add(%0, %x)", "Softmax(%1)"});
  run.dump(0, {{"%w", {0, 0}}, {"%x", {0, -kInf}}, {"%0", {1, 1}}, {"%1", {1, -kInf}}, {"%2", {1, 0}}});
  CHECK(nonfiniteIn(run).empty());
  SECTION("a whole row is masked") {
    run.dump(1, {{"%w", {0, 0}},
                 {"%x", {-kInf, -kInf}},
                 {"%0", {1, 1}},
                 {"%1", {-kInf, -kInf}},
                 {"%2", {kNan, kNan}}});
    CHECK(nonfiniteIn(run) == "Softmax mask");
  }
  SECTION("an overflow passes through it") {
    run.dump(0, {{"%w", {99, 0}},
                 {"%x", {0, -kInf}},
                 {"%0", {kInf, 1}},
                 {"%1", {kInf, -kInf}},
                 {"%2", {kNan, kNan}}});
    CHECK(nonfiniteIn(run) == "Exp kernel");
  }
}

TEST_CASE("the logarithm of zero is the cause of the NaN that it leads to") {
  const MadeRun run({"Log(%x)", "Mul(%0, %x)"});
  run.dump(0, {{"%x", {0, 1}}, {"%0", {-kInf, 0}}, {"%1", {kNan, 0}}});
  CHECK(nonfiniteIn(run) == "Log kernel");
}

TEST_CASE("a NaN that is absorbed in every step comes after one that spreads") {
  const MadeRun run({"Sqrt(%x)", "Select(%0, C)", "Div(%w, %1)"});
  MadeRun::Tensors tensors = {{"%x", {-1, 1}},   {"%w", {1, 1}}, {"C", {1, 1}},
                              {"%0", {kNan, 1}}, {"%1", {1, 1}}, {"%2", {1, 1}}};
  run.dump(0, tensors);
  CHECK(nonfiniteIn(run) == "Sqrt kernel (slight)");
  tensors["%2"] = {1, kInf};
  run.dump(1, tensors);
  CHECK(nonfiniteIn(run) == "Div kernel, Sqrt kernel (slight)");
}

TEST_CASE("the rank that makes a NaN comes before those that receive it") {
  const MadeRun first({"Log(%x)", "AllReduce(%0)"}, 0);
  const MadeRun second({"Log(%x)", "AllReduce(%0)"}, 1);
  first.dump(0, {{"%x", {1, 1}}, {"%0", {0, 0}}, {"%1", {kNan, 0}}});
  second.dump(0, {{"%x", {-1, 1}}, {"%0", {kNan, 0}}, {"%1", {kNan, 0}}});
  std::filesystem::rename(second.path("tensors/rank_1"), first.path("tensors/rank_1"));
  CHECK(nonfiniteIn(first) == "Log kernel, AllReduce kernel");
  CHECK(ask("nonfinite", runAt(first.path())).at(0)["rank"] == Value(1));
}

TEST_CASE("a file that cannot be used is named, and the rest still is") {
  const CopiedRun run("nan-gradient");
  std::string cause;
  const std::string output = tensorFile(run.path(), {"/0/1/SqrtGrad", "output"});
  SECTION("the very output is cut") {
    std::filesystem::resize_file(output, 131);
    cause = "is cut, or its header is wrong";
  }
  SECTION("a tensor has no node") {
    run.write("tensors/rank_0/Net/0/0/Neg.Default_Neg-op7.0.0.5.output.0.DefaultFormat.Float32.npy",
              npyOf({1}));
    cause = "no node for 1 dumped kernel";
  }
  SECTION("a tensor has another shape") {
    std::ofstream(tensorFile(run.path(), {"/0/0/Tanh.", "output"})) << npyOf({1});
    cause = "has the shape (1), which its node has not";
  }
  SECTION("a file has another kind of name") {
    run.write("tensors/rank_0/Net/0/0/mine.npy", npyOf({kNan}));
    cause = "mine.npy is not named as a dumped tensor is";
  }
  SECTION("the IR is of another run") {
    std::filesystem::remove_all(run.path("dump"));
    std::filesystem::copy(example("values-bad/dump"), run.path("dump"),
                          std::filesystem::copy_options::recursive);
    cause = "is of another run";
  }
  CHECK(nonfiniteIn(run) == "SqrtGrad kernel");
  CHECK(contains(warningsOf("nonfinite", runAt(run.path())), cause));
}

TEST_CASE("the tensors that an earlier process left are passed over") {
  const CopiedRun run("nan-gradient");
  std::filesystem::copy(example("values-good/tensors/rank_0/Net"), run.path("tensors/rank_0/Net"),
                        std::filesystem::copy_options::recursive);
  CHECK(nonfiniteIn(run).empty());
  CHECK(contains(warningsOf("nonfinite", runAt(run.path())), "an earlier run"));
}

TEST_CASE("a file whose name was too long is found through mapping.csv") {
  const CopiedRun run("nan-gradient");
  const std::string file = tensorFile(run.path(), {"/0/1/SqrtGrad", "output"});
  std::filesystem::rename(file, run.path("tensors/rank_0/Net/0/1/42.npy"));
  run.write("tensors/rank_0/Net/0/1/mapping.csv", "42.npy," + std::string(fileName(file)) + "\n");
  CHECK(ask("nonfinite", runAt(run.path())).at(0)["tensor"] ==
        Value(run.path("tensors/rank_0/Net/0/1/42.npy")));
}

TEST_CASE("a table of statistics serves in place of the tensors") {
  const MadeRun run({"Exp(%x)", "Neg(%0)"});
  const std::string table = run.write("tensors/rank_0/Net/0/3/statistic.csv",
                                      "Op Type,Op Name,Task ID,Stream ID,Timestamp,IO,Slot,Data Size,Data "
                                      "Type,Shape,Max Value,Min Value,L2Norm Value\n"
                                      "Neg,Default_Neg-op0,0,0,13,input,0,8,float32,\"(2)\",inf,1,inf,\n"
                                      "Neg,Default_Neg-op0,0,0,14,output,0,8,float32,\"(2)\",-1,-inf,inf,\n"
                                      "Exp,Default_Exp-op0,0,0,11,input,0,8,float32,\"(2)\",99,0,99,\n"
                                      "Exp,Default_Exp-op0,0,0,12,output,0,8,float32,\"(2)\",inf,1,inf,\n"
                                      "Exp,Default_Ex");
  const Value found = ask("nonfinite", runAt(run.path()));
  CHECK(causesOf(found) == "Exp kernel");
  CHECK(found.at(0)["tensor"] == Value(table));
  CHECK(found.at(0)["values"]["row"] == Value(5));
  CHECK(found.at(0)["operands"].at(0)["values"]["max"] == Value(99.0));
  CHECK(contains(warningsOf("nonfinite", runAt(run.path())), "statistic.csv:6: the row is cut"));
}

TEST_CASE("without tensors, or with those of several runs, the error says what to do") {
  CHECK(contains(errorOf("nonfinite", runAt(example("lenet"))), "MINDSPORE_DUMP_CONFIG"));
  CHECK(contains(errorOf("nonfinite", runAt(example(""))), "several runs"));
  CHECK(contains(errorOf("nonfinite", runAt(example("masks")).set("step", 9)), "the last step"));
}

TEST_CASE("reading tensors reports progress and can be cancelled") {
  Workspace workspace;
  size_t seen = 0;
  Task task(Task::Priority::Query, [&](std::string_view what, size_t done, size_t /*total*/) {
    if (what != "reading tensors") return;
    seen = done;
    task.cancel();
  });
  Request request(workspace, task);
  CHECK_THROWS_AS(query::nonfinite(request, {{example("masks")}}), Cancelled);
  CHECK(seen > 0);
}

TEST_CASE("a node's values and a dump's extent can be had cheaply") {
  Workspace workspace;
  const Task task;
  Request request(workspace, task);
  for (const auto* name : {"graph_build_0_0095.ir", "graph_before_reset_id_0_0094.ir"}) {
    const Value found = ask("find", runAt(joinPath(example("nan-overflow/dump"), name)).set("op", "Tanh"));
    const Cursor cursor =
        request.cursor({found.at(0)["path"].string(), static_cast<uint32_t>(found.at(0)["line"].integer())});
    const KernelValues values =
        valuesOfNode(request, cursor.stage, cursor.statement).value_or(KernelValues());
    CHECK(values.step == 2);
    CHECK(values.file.path == tensorFile(example("nan-overflow"), {"/0/2/Tanh.", "output"}));
  }
  const auto dumps = tensorDumpsNear(request, example("masks"));
  REQUIRE(dumps.size() == 1);
  CHECK(dumps[0].steps == 3);
  CHECK(tensorDumpsNear(request, example("lenet/dump")).empty());
}

}  // namespace
}  // namespace irnav
