// Many files: runs of equal stages, kernel graphs, side graphs, compilations and other runs.
#include "queries/stages/stage_testing.h"
#include "support/paths.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kRun = R"(
//- 00_parse_0000.ir
  «parse»%0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  Return(%1)
//- 01_idle_0001.ir
  «idle»%0(renamed) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  Return(%1)
//- before_lift_0002.ir
# IR entry: @other_9
subgraph @other_9() {
  «side»%0(a) = Tanh(I64(1))
  Return(%0)
}
//- 02_grow_0003.ir
  «grow»%0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  «log»%2(c) = Log(%1)
  «switch»%3(d) = Switch(%para2_y, %1, %2)
  Return(%3)
//- 03_validate_0004.ir
  «validate»%0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  %2(c) = Log(%1)
  %3(d) = Switch(%para2_y, %1, %2)
  Return(%3)
//- graph_build_0_0005.ir
# IR entry: @kernel_graph0
%para1_x: <Tensor[Float32], (2)>
subgraph @kernel_graph0() {
  «kernel0»%0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  Return(%1)
}
//- graph_build_1_0006.ir
# IR entry: @kernel_graph1
%para1_: <Tensor[Float32], (2)>
subgraph @kernel_graph1() {
  «kernel1»%0(c) = Log(%para1_Parameter_5)
  Return(%0)
}
//- 04_execute_0007.ir
  «execute»%0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  %2(c) = Log(%1)
  «switch2»%3(d) = Switch(%para2_y, %1, %2) primitive_attrs: {inline: Bool(1)}
  Return(%3)
//- 00_parse_0008.ir
  «second»%0(a) = ReLU(%para1_x)
  Return(%0)
)";

}  // namespace

TEST_CASE("stepping lands on the first of each run of equal stages") {
  const Stages run(kRun);
  CHECK(placesOf(ask("next_stage", run.at("parse"))) == run.places("grow"));
  CHECK(placesOf(ask("previous_stage", run.at("validate"))) == run.places("parse"));
  CHECK(placesOf(ask("next_stage", run.at("parse").set("adjacent", true))) == run.places("idle"));
  CHECK(placesOf(ask("previous_stage", run.at("grow").set("adjacent", true))) == run.places("idle"));
  CHECK(ask("previous_stage", run.at("idle")) == Value::list());
}

TEST_CASE("stepping enters the kernel graph that holds the node, and comes back the same way") {
  const Stages run(kRun);
  CHECK(placesOf(ask("next_stage", run.at("grow"))) == run.places("kernel0"));
  CHECK(placesOf(ask("next_stage", run.at("log"))) == run.places("kernel1"));
  CHECK(placesOf(ask("next_stage", run.at("switch"))) == run.places("switch2"));
  CHECK(placesOf(ask("previous_stage", run.at("kernel1"))) == run.places("log"));
  CHECK(ask("next_stage", run.at("kernel0")) == Value::list());
  CHECK(placesOf(run.follow("kernel0", "04_execute_0007.ir")) == run.places("execute"));
  CHECK(column(run.follow("kernel0", "graph_build_1_0006.ir"), "relation") == Strings{"gone"});
}

TEST_CASE("one can step out of a side graph, and from a line between statements") {
  const Stages run(kRun);
  CHECK(filesOf(ask("next_stage", run.at("side"))) == Strings{"02_grow_0003.ir"});
  CHECK(filesOf(ask("next_stage", position(run.path("00_parse_0000.ir"), 1))) == Strings{"02_grow_0003.ir"});
  CHECK(ask("next_stage", position(run.path("00_parse_0000.ir"), 999)) == Value::list());
}

TEST_CASE("nothing leads into another compilation") {
  const Stages run(kRun);
  CHECK(ask("next_stage", run.at("execute")) == Value::list());
  CHECK(ask("previous_stage", run.at("second")) == Value::list());
  CHECK(run.follow("parse", "00_parse_0008.ir") == Value::list());
}

TEST_CASE("history has a row for the start, each change and the end") {
  const Stages run(kRun);
  const Value rows = ask("history", run.at("log"));
  CHECK(filesOf(rows) == Strings{"02_grow_0003.ir", "graph_build_1_0006.ir"});
  CHECK(column(rows, "relation") == Strings{"new", "changed"});
  CHECK(ask("history", run.at("kernel1")) == rows);
  CHECK(askForText("history", run.at("idle"), run.path()) ==
        "new       00_parse_0000.ir:7:3: %0 = ReLU\n"
        "last      graph_build_0_0005.ir:4:3: %0 = ReLU\n");
}

TEST_CASE("stages counts what each stage did") {
  const Stages run(kRun);
  const Value changed = ask("stages", Value::map({{"path", run.path()}, {"changed", true}}));
  CHECK(filesOf(changed) == Strings{"00_parse_0000.ir", "02_grow_0003.ir", "graph_build_0_0005.ir",
                                    "graph_build_1_0006.ir", "04_execute_0007.ir", "00_parse_0008.ir"});
  CHECK(changed.at(1)["nodes"] == 5);
  CHECK(changed.at(1)["added"] == 2);
  CHECK(changed.at(1)["removed"] == 0);
  CHECK(changed.at(1)["modified"] == 1);
  CHECK(changed.at(5)["compilation"] == 1);

  Workspace fresh;
  CHECK(ask(fresh, "stages", Value::map({{"path", run.path()}, {"quick", true}})).size() == 9);
  CHECK(fresh.usage().scans == 0);
}

TEST_CASE("references in all stages come once for each run of equal stages") {
  const Stages run(kRun);
  CHECK(filesOf(ask("references", run.at("idle").set("all_stages", true))) ==
        Strings{"01_idle_0001.ir", "02_grow_0003.ir", "graph_build_0_0005.ir", "04_execute_0007.ir"});
}

TEST_CASE("a node is found again after a stage that was cut short") {
  const Stages run(R"(
//- 00_a_0000.ir
  %0(CNode_4) = ReLU(%para1_x)
  «from»%1(CNode_5) = Exp(%0)
  Return(%1)
//- 01_b_0001.ir
  %0(CNode_4) = ReLU(%para1_x)
//- 02_c_0002.ir
  %0(CNode_4) = ReLU(%para1_x)
  «to»%1(CNode_5) = Exp(%0)
  Return(%1)
)");
  CHECK(placesOf(run.follow("from", "02_c_0002.ir")) == run.places("to"));
}

TEST_CASE("what is near a lost operand is not called an operand") {
  const Stages run(R"(
//- 00_a_0000.ir
  %0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  «from»%2(c) = Log(%1)
  Return(%2)
//- 01_b_0001.ir
  %0(a) = ReLU(%para1_x)
  %1(b) = Exp(%0)
  Return(%1)
//- 02_c_0002.ir
  %0(a) = ReLU(%para1_x)
  Return(%0)
)");
  CHECK(column(run.follow("from", "01_b_0001.ir"), "evidence") == Strings{"gone in b; this is its operand"});
  CHECK(column(run.follow("from", "02_c_0002.ir"), "evidence") ==
        Strings{"gone in b; this is its nearest survivor"});
}

TEST_CASE("a stage that an earlier run left behind is never entered") {
  const auto stage = [](const std::string& name, const std::string& heap, const std::string& body) {
    return "//- " + name + "\nsubgraph instance: net_1 : 0x" + heap + "2bc414fb0\nsubgraph @net_1() {\n" +
           body + "\n}\n";
  };
  const std::string relu = "%0(CNode_1) = ReLU(%para1_x)\n";
  const Stages run(stage("00_parse_0000.ir", "55c", "  «first»" + relu + "  Return(%0)") +
                   stage("01_new_0001.ir", "55c", "  «last»" + relu + "  %1(b) = Exp(%0)\n  Return(%1)") +
                   stage("01_old_0001.ir", "563", "  " + relu + "  %1(b) = Log(%0)\n  Return(%1)") +
                   stage("02_old_0002.ir", "563", "  «stale»" + relu + "  %1(b) = Neg(%0)\n  Return(%1)"));
  CHECK(placesOf(ask("next_stage", run.at("first"))) == run.places("last"));
  CHECK(ask("next_stage", run.at("last")) == Value::list());
  CHECK(run.follow("first", "02_old_0002.ir") == Value::list());
  CHECK(run.follow("stale", "00_parse_0000.ir") == Value::list());
  CHECK(filesOf(ask("history", run.at("first"))) == Strings{"00_parse_0000.ir", "01_new_0001.ir"});
}

TEST_CASE("the stage before is the nearest earlier one that differs") {
  const Stages run(R"(
//- 00_parse_0000.ir
  Return(%para1_x)
//- 01_idle_0001.ir
  Return(%para1_x)
//- 02_amp_0002.ir
  %0(a) = Cast(%para1_x)
  Return(%0)
//- 03_idle_0003.ir
  %0(b) = Cast(%para1_x)
  Return(%0)
)");
  const auto before = [&](std::string_view file) {
    return filesOf(ask("stage_before", Value::map({{"path", run.path(file)}})));
  };
  CHECK(before("03_idle_0003.ir") == Strings{"01_idle_0001.ir"});
  CHECK(before("02_amp_0002.ir") == Strings{"01_idle_0001.ir"});
  CHECK(before("01_idle_0001.ir").empty());
}

TEST_CASE("ids and debug names mean nothing in another run") {
  const Stages runs(R"(
//- a/00_parse_0000.ir
  «from»%0(CNode_1) = ReLU(%para1_x) cnode_primal_attrs: {unique_id: "1"}
  %1(CNode_2) = ReLU(%0) cnode_primal_attrs: {unique_id: "2"}
  Return(%1)
//- a/01_only_here_0001.ir
  Return(%para1_x)
//- b/00_parse_0000.ir
  «to»%0(CNode_2) = ReLU(%para1_x) cnode_primal_attrs: {unique_id: "2"}
  %1(CNode_1) = ReLU(%0) cnode_primal_attrs: {unique_id: "1"}
  Return(%1)
)");
  CHECK(placesOf(runs.follow("from", "b/00_parse_0000.ir")) == runs.places("to"));
  const Value result = diff(runs.path("a"), runs.path("b"));
  CHECK(result["first_difference"].isNull());
  CHECK(column(result["only_from"], "name") == Strings{"only_here"});
  CHECK(contains(
      errorOf("diff", Value::map({{"from", runs.path("a")}, {"to", runs.path("b/00_parse_0000.ir")}})),
      "not one of each"));
}

}  // namespace irnav::testing
