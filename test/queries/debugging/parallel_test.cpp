#include "helpers.h"

namespace irnav::testing {
namespace {

std::string cutStageWithWrongSlice() {
  return example("parallel-wrong-slice/dump/rank_0/step_parallel_end_0020.ir");
}

}  // namespace

TEST_CASE("a stale shape stands beside the one on this rank") {
  const Value row = itemAtLine(ask("shapes", at(cutStageWithWrongSlice())), 56);
  CHECK(shapeText(row["shape"]) == "(16, 24)");
  CHECK(shapeText(row["inferred_shape"]) == "(4, 24)");
  CHECK(row["inferred_type"] == Value("Float32"));
  const Value node = position(cutStageWithWrongSlice(), 56);
  CHECK(shapeText(ask("describe", node)["inferred_shape"]) == "(4, 24)");
  for (const char* method : {"describe", "show", "trace", "graph"}) {
    INFO(method);
    const Value where = method == std::string_view("show") ? at(cutStageWithWrongSlice())
                                                           : position(cutStageWithWrongSlice(), 69);
    CHECK(contains(askForText(method, where), "(4, 24)"));
  }
}

TEST_CASE("verify blames the operator that first went wrong, and not its consequences") {
  const Value findings = ask("verify", at(example("parallel-wrong-slice/dump")));
  REQUIRE(findings.size() == 1);
  CHECK(findings.at(0)["op"] == Value("TransposeExtView"));
  CHECK(fileAndLine(findings.at(0)["source"]) == "train.py:23");
  CHECK(shapeText(findings.at(0)["expected"]) == "(6, 16)");
  CHECK(shapeText(findings.at(0)["actual"]) == "(24, 4)");
}

TEST_CASE("verify finds the collective that one rank never joins") {
  const Value findings = ask("verify", at(example("parallel-hang/dump")));
  REQUIRE(findings.size() == 1);
  CHECK(findings.at(0)["message"] ==
        Value("rank 0 calls AllReduce (sum) of Float32 (6), which rank 1 never joins"));
  CHECK(fileAndLine(findings.at(0)["source"]) == "train.py:27");
  CHECK(ask("verify", at(example("parallel-hang/dump/rank_0"))).size() == 0);
}

TEST_CASE("verify is silent on healthy runs") {
  const char* run = GENERATE("lenet", "control-flow", "precision-b", "parallel-mlp");
  CHECK(ask("verify", at(example(run) + "/dump")).size() == 0);
}

TEST_CASE("explain goes on from a shape error to its cause") {
  const Value result = ask("explain", at(example("parallel-wrong-slice/train.log")));
  CHECK(result["node"]["op"] == Value("MatMul"));
  CHECK(fileAndLine(result["source"]) == "train.py:25");
  REQUIRE(result["candidates"].size() == 1);
  CHECK(fileAndLine(result["candidates"].at(0)["source"]) == "train.py:23");
  CHECK(result["candidates"].at(0)["rule"] == Value("slice"));
}

TEST_CASE("explain finds the node whose strategy was refused, among those of one line") {
  const Value result = ask("explain", at(example("parallel-refused/train.log")));
  CHECK(result["refused"]["name"] == Value("MatMulInfo22"));
  CHECK(result["node"]["scope"] == Value("Default/network-Stack/layers-CellList/1-Layer"));
  CHECK(fileAndLine(result["source"]) == "train.py:21");

  const TempFolder alone;
  const Value log = at(alone.write("train.log", readFile(example("parallel-refused/train.log"))));
  CHECK(ask("explain", log)["node"].isNull());
  CHECK(fileAndLine(ask("explain", log)["source"]) == "train.py:21");
  CHECK(contains(askForText("explain", log), "strategy ((1, 1), (1, 4))"));
}

TEST_CASE("comm says why a collective is there, and what this rank puts in") {
  const Value rows = ask("comm", at(example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir")));
  CHECK(itemAtLine(rows, 53)["purpose"] == Value("gradient"));
  CHECK(itemAtLine(rows, 106)["purpose"] == Value("forward"));
  const Value toLoss = itemAtLine(rows, 173);
  CHECK(toLoss["purpose"] == Value("redistribution"));
  CHECK(toLoss["to"]["default"] == Value(true));
  CHECK(fileAndLine(toLoss["source"]) == "mlp.py:35");
  CHECK(toLoss["bytes"] == Value(256));
  CHECK(contains(askForText("comm", at(example("parallel-mlp/dump")).set("all_ranks", true)),
                 "ranks 0, 1, alike"));
}

TEST_CASE("a transfer's peer is not the pipeline stage that its node names too") {
  const Fixture fixture(R"(subgraph @main(%para1_x) {
  «node»%0(dx) = Receive(%para1_x) primitive_attrs: {group: "nccl_world_group", src_rank: I64(2)} cnode_primal_attrs: {dest_rank: I64(1)}
  «send»%1(y) = Send(%0) primitive_attrs: {group: "nccl_world_group", dest_rank: I64(2)} cnode_primal_attrs: {dest_rank: I64(1)}
  Return(%1)
}
)");
  CHECK(ask("describe", fixture.at("send"))["peer"] == Value("to rank 2"));
  CHECK(ask("describe", fixture.at("node"))["peer"] == Value("from rank 2"));
}

TEST_CASE("a pipeline's sum of gradients has the line that reads the weight", "[.corpus]") {
  const Value rows = ask("comm", at(corpusRun("parallel-pipeline/dump/rank_0/22_backend_pass_0092.ir")));
  for (const int line : {521, 544}) CHECK(itemAtLine(rows, line)["source"]["user"] == Value(true));
}

}  // namespace irnav::testing
