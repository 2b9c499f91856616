// Questions about the bundled runs, with answers that were checked against the files (model-labelled).
#include <algorithm>
#include <set>

#include "queries/stages/stage_testing.h"
#include "support/paths.h"

namespace irnav::testing {
namespace {

std::string lenet(const std::string& name) { return example("lenet/dump/" + name); }

std::vector<int> linesWith(const Value& nodes, const std::string& op) {
  Value chosen = Value::list();
  for (const Value& node : nodes.items()) {
    if (node["op"] == op) chosen.push(node);
  }
  return linesOf(chosen);
}

bool says(const Value& change, const std::string& what) {
  return std::ranges::count(strings(change["what"]), what) > 0;
}

}  // namespace

TEST_CASE("fc2's MatMul in lenet") {
  const std::vector<std::pair<std::string, int>> places = {
      {"01_type_inference_0001.ir", 5058}, {"opt_pass_2_opt_a_0016.ir", 275}, {"graph_build_0_0136.ir", 207}};
  for (const auto& [from, line] : places) {
    for (const auto& [to, expected] : places)
      CHECK(linesOf(follow(lenet(from), line, lenet(to))) == std::vector{expected});
  }

  const Value last = ask("history", position(lenet(places[0].first), 5058)).items().back();
  CHECK(placesOf(Value::list({last})) == Strings{"graph_build_0_0136.ir:207:3"});
  CHECK(linesOf(last["gradients"]) == std::vector{1579, 1885});
  const Value gradient = ask("history", position(lenet("graph_build_0_0136.ir"), 1579));
  CHECK(gradient.at(0)["stage"] == "opt_a");
  CHECK(linesOf(gradient.items().back()["forward"]) == std::vector{207});
}

TEST_CASE("stepping through lenet and back visits the same places") {
  const auto walk = [](const std::string& method, Value at) {
    Value visited = Value::list({at});
    while (true) {
      const Value matches =
          ask(method, position(at["path"].string(), static_cast<int>(at["line"].integer())));
      if (matches.size() != 1 || matches.at(0)["relation"] == "gone") return visited;
      at = matches.at(0);
      visited.push(at);
    }
  };
  const Value forward = walk("next_stage", position(lenet("01_type_inference_0001.ir"), 5058, 3));
  CHECK(forward.items().back()["line"] == 207);
  Strings back = placesOf(walk("previous_stage", forward.items().back()));
  std::ranges::reverse(back);
  CHECK(back == placesOf(forward));
}

TEST_CASE("a view can be stepped out of, and is never landed on") {
  const Value back = ask("previous_stage", position(lenet("trace_code_graph_0137"), 207));
  CHECK(back == ask("previous_stage", position(lenet("graph_build_0_0136.ir"), 207)));
  CHECK(ask("next_stage", position(lenet("graph_build_0_0136.ir"), 207).set("adjacent", true)) ==
        Value::list());
}

TEST_CASE("where lenet's nodes or operands change") {
  const Value changed = ask("stages", Value::map({{"path", example("lenet/dump")}, {"changed", true}}));
  Strings counters;
  for (const Value& stage : std::span(changed.items()).subspan(1)) {
    const std::string& path = stage["path"].string();
    const Value before = ask("previous_stage", position(path, 1).set("adjacent", true));
    const Value result = diff(before.at(0)["path"].string(), path);
    const auto rewired = [](const Value& change) {
      return says(change, "operands") || says(change, "operator");
    };
    if (result["added"].size() + result["removed"].size() > 0 ||
        std::ranges::any_of(result["changed"].items(), rewired)) {
      counters.push_back(path.substr(path.size() - 7, 4));
    }
  }
  CHECK(counters == Strings{"0001", "0003", "0016", "0071", "0081", "0094", "0100", "0121", "0122"});
  CHECK(changed.size() < 20);
}

TEST_CASE("kernel selection replaces SumExt with ReduceSum") {
  const Value nodes =
      ask("diff", Value::map({{"from", lenet("hwopt_cpu_custom_optimization_after_graph_0_0106.ir")},
                              {"to", lenet("hwopt_comm_after_kernel_select_kernel_graph0_0121.ir")}}));
  std::set<std::string> rewrites;
  for (const Value& change : nodes["changed"].items()) {
    if (says(change, "operator")) rewrites.insert(change["details"].at(0).string());
  }
  CHECK(rewrites == std::set<std::string>{"operator Muls → Mul", "operator SumExt → ReduceSum"});
}

TEST_CASE("how the two precision runs differ") {
  const Value result = diff(example("precision-a/dump"), example("precision-b/dump"));
  CHECK(result["first_difference"]["name"] == "type_inference");
  CHECK(linesWith(result["first_difference"]["added"], "Cast").size() >= 3);
  CHECK(fileName(result["last"]["to"]["path"].string()) == "graph_build_0_0094.ir");
  CHECK(column(result["last"]["added"], "op") == Strings(18, "Cast"));
  CHECK(result["last"]["removed"] == Value::list());

  size_t fromBackEnd = 0;
  for (const Value& cast : result["last"]["added"].items()) {
    const Value start =
        ask("history", position(cast["path"].string(), static_cast<int>(cast["line"].integer()))).at(0);
    if (fileName(start["path"].string()).starts_with("hwopt_")) ++fromBackEnd;
  }
  CHECK(fromBackEnd == 10);
  CHECK(diff(example("precision-a/dump"), example("precision-a/dump"))["first_difference"].isNull());
}

TEST_CASE("what step_parallel inserted, and why") {
  const std::string end = example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir");
  const Value result = diff(example("parallel-mlp/dump/rank_0/step_parallel_begin_0019.ir"), end);
  CHECK(linesWith(result["added"], "AlltoAll") == std::vector{72, 87, 173});
  CHECK(linesWith(result["added"], "AllReduce") == std::vector{106, 231});
  CHECK(linesWith(result["added"], "AllGather") == std::vector{127, 145});
  CHECK(linesWith(result["added"], "_MirrorOperator") == std::vector{53, 154});
  CHECK(ask("history", position(end, 72)).at(0)["path"] == end);
}

TEST_CASE("two ranks differ in slice offsets and communication groups") {
  const Value result = diff(example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir"),
                            example("parallel-mlp/dump/rank_1/step_parallel_end_0020.ir"));
  CHECK(result["added"].size() + result["removed"].size() == 0);
  Value rewired;
  for (const Value& change : result["changed"].items()) {
    if (says(change, "operands")) rewired.push(change["from"]);
  }
  CHECK(linesOf(rewired) == std::vector{112, 182});
  CHECK(
      diff(example("parallel-mlp/dump/rank_0"), example("parallel-mlp/dump/rank_1")).has("first_difference"));
}

TEST_CASE("when a weight changes shape") {
  const auto files = filesUnder(example("parallel-matmul-weight/dump"));
  const std::string file = *std::ranges::find_if(
      files, [](const std::string& path) { return contains(path, "01_type_inference"); });
  const std::string text = readFile(file);
  const auto line =
      std::count(text.begin(), text.begin() + static_cast<ptrdiff_t>(text.find("%para1_x")), '\n') + 1;
  Strings shapes;
  const Value rows = ask("history", position(file, static_cast<int>(line)));
  for (const Value& row : rows.items()) {
    if (says(row, "shape") || (row["relation"] == "new" && row.has("shape")))
      shapes.push_back(row["stage"].string() + " " + toJson(row["shape"]));
  }
  CHECK(shapes == Strings{"type_inference [192,48]", "step_parallel_end [24,48]"});
}

TEST_CASE("each computing node of control-flow steps into a kernel graph, and back") {
  const std::string front =
      example("control-flow/dump/hwopt_end_mindrt_unify_mindir_graph_249_232_60_1_after_grad_489_0039.ir");
  const std::string text = readFile(front);
  std::set<std::string> entered;
  int line = 0;
  for (const std::string_view statement : split(text, '\n')) {
    ++line;
    if (!statement.starts_with("  %") || !contains(statement, "= PrimFunc_")) continue;
    const Value next = ask("next_stage", position(front, line).set("adjacent", true)).at(0);
    INFO(statement);
    CHECK(next["graph"].string().starts_with("kernel_graph"));
    CHECK(linesOf(follow(next["path"].string(), static_cast<int>(next["line"].integer()), front)) ==
          std::vector{line});
    entered.insert(next["graph"].string());
  }
  CHECK(entered.size() >= 8);
}

}  // namespace irnav::testing
