// From the front-end graph into the right one of several kernel graphs, and back.
#include <fmt/format.h>

#include "queries/stages/stage_testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kMain = "01_validate_0001.ir";

// With one input, which its uses spell `%para1_…`.
std::string kernelGraph(std::string_view file, int number, std::string_view body) {
  return fmt::format(
      "//- {0}\n# IR entry: @kernel_graph{1}\n%para1_: <Tensor[Float32], (2)>\n"
      "subgraph @kernel_graph{1}() {{{2}\n}}\n",
      file, number, body);
}

void expectStep(const Stages& run, const std::string& from, const std::string& to) {
  INFO(from);
  for (const auto& [method, start, end] :
       {std::tuple("next_stage", from, to), {"previous_stage", to, from}}) {
    const Value matches = ask(method, run.at(start));
    CHECK(placesOf(matches) == run.places(end));
    const std::string relation = matches.at(0)["relation"].string();
    CHECK((relation == "same" || relation == "changed"));
  }
}

}  // namespace

TEST_CASE("copies with one id each go into their own kernel graph") {
  const Stages run(R"(//- 01_validate_0001.ir
  «test»%0(a) = Sum(%para1_x) cnode_primal_attrs: {unique_id: "7"} :: Float32 2 :: 3
  %1(b) = Greater(%0, I64(0)) cnode_primal_attrs: {unique_id: "8"} :: Bool 2 :: 4
  %2(c) = Switch(%1, %para1_x, %para2_y)
  «loss»%3(a) = Sum(%2) cnode_primal_attrs: {unique_id: "7"} :: Float32 2 :: 3
  Return(%3)
)" + kernelGraph("graph_build_0_0002.ir", 0, R"(
  «test2»%0(a) = Sum(%para1_Parameter_4) cnode_primal_attrs: {unique_id: "7"} :: Float32 2 :: 3
  %1(b) = Greater(%0, I64(0)) cnode_primal_attrs: {unique_id: "8"} :: Bool 2 :: 4
  Return(%1))") + kernelGraph("graph_build_1_0003.ir", 1, R"(
  «loss2»%0(a) = Sum(%para1_Parameter_5) cnode_primal_attrs: {unique_id: "7"} :: Float32 2 :: 3
  Return(%0))"));
  expectStep(run, "test", "test2");
  expectStep(run, "loss", "loss2");
  CHECK(column(run.follow("loss", "graph_build_0_0002.ir"), "relation") == Strings{"gone"});
}

TEST_CASE("look-alikes find their kernel graph by an input's name, or else are candidates") {
  const auto branch = [](std::string_view marks, int number, std::string_view input) {
    return fmt::format(
        "subgraph @branch_{1}(%para{1}_{2}) {{\n  {0}%0(x) = Tanh(%para{1}_{2}) :: Float32 2 :: 9\n"
        "  Return(%0)\n}}\n",
        marks, number, input);
  };
  const auto kernel = [](std::string_view mark, int number, std::string_view input) {
    return kernelGraph(
        fmt::format("graph_build_{}_000{}.ir", number, number + 2), number,
        fmt::format("\n  {}%0(x) = Tanh(%para1_{}) primitive_attrs: {{IsFeatureMapOutput: Bool(1)}}"
                    " :: Float32 2 :: 9\n  Return(%0)",
                    mark, input));
  };
  const Stages run(
      "//- 01_validate_0001.ir\nsubgraph @net_1() {\n  %0(a) = MakeTuple(@branch_4, @branch_5, @branch_6)\n"
      "  Return(%0)\n}\n" +
      branch("«both»«second»", 5, "Parameter_31") + branch("«both»«first»", 4, "Parameter_30") +
      branch("«named»", 6, "фh") + kernel("«named2»", 0, "фh") + kernel("«first2»", 1, "Parameter_40") +
      kernel("«second2»", 2, "Parameter_41"));
  expectStep(run, "named", "named2");
  for (const std::string marker : {"first", "second"}) {
    const Value forward = ask("next_stage", run.at(marker));
    CHECK(placesOf(forward) == run.places(marker + "2"));
    CHECK(column(forward, "relation") == Strings{"candidate"});
    const Value back = run.follow(marker + "2", kMain);
    CHECK_THAT(placesOf(back), Catch::Matchers::UnorderedEquals(run.places("both")));
    CHECK(placesOf(back)[0] == run.places(marker)[0]);
    CHECK(column(back, "relation") == Strings(2, "candidate"));
  }
}

TEST_CASE("a kernel graph that was abandoned is passed over for the one compiled at run time") {
  const std::string body = "%0(a) = ReLU(%para1_x) :: Float32 2 :: 3\n  Return(%0)";
  const Stages run("//- 01_validate_0001.ir\n  «from»" + body + "\n" +
                   kernelGraph("hwopt_common_pm_0_convert_0002.ir", 1, "\n  " + body) +
                   "//- 02_execute_0003.ir\n  " + body + "\n" +
                   kernelGraph("graph_build_2_0004.ir", 2, "\n  " + body));
  CHECK(filesOf(ask("history", run.at("from"))).back() == "graph_build_2_0004.ir");
}

TEST_CASE("the kernel graph of an eager gradient comes from the backward graph") {
  const auto backward = [](std::string_view file, std::string_view mark) {
    return fmt::format(
        "//- {}\n# IR entry: @5_bprop_9\n%para1_: <Tensor[Float32], (2)>\nsubgraph @5_bprop_9() {{\n"
        "  {}%0(a) = TanhGrad(%para1_Parameter_3) :: Float32 2 :: 3\n  Return(%0)\n}}\n",
        file, mark);
  };
  const auto compilation = [](int counter) {
    const std::string body = "\n  %0(a) = Tanh(%para1_x)\n  Return(%0)\n";
    return fmt::format("//- 00_parse_000{}.ir{}//- 01_execute_000{}.ir{}", counter, body, counter + 1, body);
  };
  // Another function is compiled before the backward pass runs.
  const Stages run(compilation(0) + backward("jit_bprop_graph_lift_0002.ir", "«from»") + compilation(3) +
                   backward("hwopt_before_mindrt_unify_mindir_graph_0005.ir", "") +
                   kernelGraph("graph_build_2_0006.ir", 2, R"(
  «to»%0(a) = TanhGrad(%para1_Parameter_8) :: Float32 2 :: 3
  Return(%0))"));
  const Value rows = ask("history", run.at("to"));
  CHECK(filesOf(rows) == Strings{"jit_bprop_graph_lift_0002.ir", "graph_build_2_0006.ir"});
  CHECK(ask("history", run.at("from")) == rows);
}

}  // namespace irnav::testing
