#include <fmt/format.h>

#include "helpers.h"

namespace irnav::testing {
namespace {

// The names of the nodes that are traced from the marker «start», in text order.
Words traced(std::string_view text, const Value& options = Value::map()) {
  const Fixture fixture(text);
  Value arguments = fixture.at("start");
  for (const auto& [key, value] : options.members()) arguments.set(key, value);
  Value steps = ask("trace", arguments);
  std::ranges::sort(steps.mutableItems(), {}, [](const Value& step) {
    return std::pair(step["line"].integer(), step["column"].integer());
  });
  Words names;
  for (const Value& step : steps.items()) names.push_back(step[step.has("op") ? "op" : "name"].string());
  return names;
}

const Value& down() {
  static const Value kDown = Value::map({{"down", true}});
  return kDown;
}

}  // namespace

TEST_CASE("trace steps over plumbing unless asked") {
  const char* text = R"(# IR entry: @main
%para1_w: <Ref[Tensor[Float32]], (2)>  :  has_default
subgraph @main() {
  %0(a) = Print("x", IOMonad[IO])
  %1(b) = UpdateState(IOMonad[IO], %0)
  %2(c) = Load(%para1_w, %1)
  %3(d) = Depend(%2, %0)
  «start»%4(e) = Neg(%3)
  Return(%4)
}
)";
  CHECK(traced(text) == Words{"%para1_w"});
  CHECK(traced(text, Value::map({{"all", true}})) ==
        Words{"%para1_w", "Print", "UpdateState", "Load", "Depend"});
}

TEST_CASE("trace leaves a shared graph through the call by which it entered") {
  const auto text = [](const char* first, const char* last) {
    return fmt::format(R"(# IR entry: @main
subgraph @f(%para1_x) {{
  %0(a) = Neg(%para1_x)
  Return(%0)
}}
subgraph @main() {{
  {}%0(a) = Sin(I64(1))
  %1(b) = Cos(I64(1))
  %2(c) = call @f(%0)
  %3(d) = call @f(%1)
  {}%4(e) = Exp(%2)
  %5(f) = Log(%3)
}}
)",
                       first, last);
  };
  CHECK(traced(text("", "«start»")) == Words{"%para1_x", "Neg", "Sin", "call"});
  CHECK(traced(text("«start»", ""), down()) == Words{"%para1_x", "Neg", "call", "Exp"});
}

TEST_CASE("trace goes on past a second call to the same graph") {
  CHECK(traced(R"(# IR entry: @main
subgraph @f(%para1_x) {
  %0(a) = Neg(%para1_x)
  Return(%0)
}
subgraph @main() {
  %0(a) = Sin(I64(1))
  %1(b) = call @f(%0)
  %2(c) = Cos(%1)
  «start»%3(d) = call @f(%2)
}
)") == Words{"%para1_x", "Neg", "Sin", "call", "Cos"});
}

TEST_CASE("trace follows one item of a tuple that a call returns") {
  const auto text = [](const char* first, const char* last) {
    return fmt::format(R"(# IR entry: @main
subgraph @f() {{
  %0(a) = Sin(I64(1))
  {}%1(b) = Cos(I64(1))
  %2(c) = MakeTuple(%0, %1)
  Return(%2)
}}
subgraph @main() {{
  %0(a) = call @f()
  %1(b) = TupleGetItem(%0, I64(0))
  %2(c) = TupleGetItem(%0, I64(1))
  %3(d) = Log(%1)
  {}%4(e) = Exp(%2)
}}
)",
                       first, last);
  };
  CHECK(traced(text("", "«start»")) == Words{"Cos", "call", "TupleGetItem"});
  CHECK(traced(text("«start»", ""), down()) == Words{"MakeTuple", "call", "TupleGetItem", "Exp"});
}

TEST_CASE("trace goes through Partial, Switch and captures") {
  CHECK(traced(R"(# IR entry: @main
subgraph @yes(%para1_bound, %para2_given) {
  %0(a) = Neg(%para1_bound)
  Return(%0)
}
subgraph @no parent: [subgraph @main](%para3_given) {
  %0(a) = Add(%para3_given, $(@main:captured))
  Return(%0)
}
subgraph @main() {
  %0(a) = Sin(I64(1))
  %1(captured) = Cos(I64(1))
  %2(c) = Tan(I64(1))
  %3(d) = Less(I64(1), I64(2))
  %4(e) = Partial(@yes, %0)
  %5(f) = Switch(%3, %4, @no)
  «start»%6(g) = %5(%2)
}
)") == Words{"%para1_bound", "Neg", "%para3_given", "Add", "Sin", "Cos", "Tan"});
}

TEST_CASE("trace calls a function that came back in a tuple") {
  CHECK(traced(R"(# IR entry: @main
subgraph @backward(%para1_dout) {
  «start»%0(a) = Neg(%para1_dout)
  Return(%0)
}
subgraph @forward() {
  %0(a) = MakeTuple(I64(1), @backward)
  Return(%0)
}
subgraph @main() {
  %0(a) = call @forward()
  %1(b) = TupleGetItem(%0, I64(1))
  %2(c) = Sin(I64(1))
  %3(d) = %1(%2)
}
)") == Words{"%para1_dout", "Sin"});
}

TEST_CASE("a loop's parameter is reached from outside and from the loop") {
  const Value steps = ask("trace", position(controlFlow(), 151, 105));
  REQUIRE(ask("describe", position(controlFlow(), 151, 105))["name"] == Value("%para18_фx"));
  CHECK(steps.at(0)["name"] == Value("%para19_x"));
  CHECK(steps.at(0)["via"]["line"] == Value(210));
  CHECK(steps.at(1)["name"] == Value("%para25_фx"));
  CHECK(steps.at(1)["via"]["line"] == Value(301));
  CHECK(steps.at(2)["depth"] == Value(2));
  CHECK(textsOf(ask("describe", position(controlFlow(), 151, 105))["arguments"], "name") ==
        Words{"%para19_x", "%para25_фx"});
}

TEST_CASE("calls shows the parts of a loop") {
  const Value result = ask("calls", position(controlFlow(), 151));
  CHECK(result["graph"]["role"] == Value("loop head"));
  CHECK(result["callers"].at(0)["site"]["line"] == Value(210));
  CHECK(result["callers"].at(1)["site"]["line"] == Value(301));
  CHECK(itemAtLine(result["callees"], 785)["role"] == Value("loop body"));
  CHECK(itemAtLine(result["callees"], 1737)["role"] == Value("loop exit"));
  Words parts;
  for (const Value& link : result["tree"].items()) {
    const std::string& name = link["name"].string();
    if (link.has("role")) parts.push_back(name.substr(0, name.find('_')) + " " + link["role"].string());
  }
  CHECK(parts ==
        Words{"@10 loop body", "@14 then", "@28 else", "@11 after", "@9 loop head", "@44 loop exit"});
  CHECK(itemAtLine(result["tree"], 151)["again"].flag());
}

TEST_CASE("trace marks changes, stops at a depth, and goes to the origin of a size") {
  const Value steps = ask("trace", position(lenetKernels(), 207));
  CHECK(textsOf(steps, "op").at(0) == "ReLU");
  CHECK(steps.at(1)["name"] == Value("%para4_fc2.weight"));
  CHECK_FALSE(steps.at(0).has("changes"));
  CHECK(itemAtLine(steps, 91)["changes"] == Value::list({"shape"}));
  CHECK(shapeText(itemAtLine(steps, 91)["was"]["shape"]) == "(4, 6, 14, 14)");

  const Value near = ask("trace", position(lenetKernels(), 207).set("depth", 1));
  REQUIRE(near.size() == 2);
  CHECK(near.at(0)["more"].flag());
  CHECK(ask("trace", position(lenetKernels(), 207).set("limit", 3)).at(2)["omitted"] ==
        Value(steps.size() - 3));

  CHECK(textsOf(ask("trace", position(lenetKernels(), 207).set("dim", 400)), "op") == Words{"Flatten"});
  CHECK(linesOf(ask("trace", position(lenetKernels(), 207).set("shape", "4,16,10,10"))) == Lines{91});
  CHECK(ask("trace", position(lenetKernels(), 207).set("dim", 999)).size() == 0);
  const std::string failure = example("parallel-matmul-fail/rank_0/om/analyze_fail.ir");
  CHECK(textsOf(ask("trace", position(failure, 74).set("dim", 384)), "name") == Words{"%para2_y"});
}

TEST_CASE("comm gives each collective its group and the strategies that it joins") {
  const Value rows = ask("comm", at(example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir")));
  CHECK(linesOf(rows) == Lines{53, 72, 87, 106, 127, 145, 154, 173, 231});
  const Value exchange = itemAtLine(rows, 72);
  CHECK(exchange["op"] == Value("AlltoAll"));
  CHECK(exchange["group"] == Value("4-6301172352641561019"));
  CHECK(exchange["producer"]["strategy"] == Value("((2, 1), (1, 4))"));
  CHECK(exchange["consumer"]["strategy"] == Value("((8, 1))"));
  CHECK(exchange["tensor"]["of_producer"].flag());
  CHECK(itemAtLine(rows, 106)["tensor"]["bytes"] == Value(32 * 96 * 4));
  CHECK(itemAtLine(rows, 53)["producer"]["name"] == Value("%para3_fc1.weight"));
  CHECK(ask("comm", at(lenetKernels())).size() == 0);
}

TEST_CASE("comm ends at a Send", "[.corpus]") {
  const Value found = ask("find", at(corpusRun("parallel-pipeline/dump/rank_0")).set("op", "Send"));
  const auto sliced = std::ranges::find(found.items(), Value("step_parallel_end"),
                                        [](const Value& node) { return node["stage"]; });
  REQUIRE(sliced != found.items().end());
  const Value rows = ask("comm", at((*sliced)["path"].string()));
  CHECK(itemAtLine(rows, 623)["peer"] == Value("to rank 4"));
  CHECK_FALSE(itemAtLine(rows, 623).has("consumer"));
  CHECK(itemAtLine(rows, 92)["consumer"]["op"] == Value("Send"));
}

TEST_CASE("long chains, deep calls and wide tuples end, and stay narrow on the screen") {
  constexpr size_t kSize = 5000;
  std::string text = "# IR entry: @g0\n";
  for (size_t n = 0; n < kSize; ++n) {
    text += fmt::format(
        "subgraph @g{0}(%para{0}_x) {{\n  %0(a) = call @g{1}(%para{0}_x)\n  %1(b) = call @g{1}(%0)\n"
        "  Return(%1)\n}}\n",
        n, n + 1);
  }
  text += fmt::format("subgraph @g{0}(%para{0}_x) {{\n  Return(%para{0}_x)\n}}\n", kSize);
  text += "subgraph @chain() {\n  %0(a) = Sin(I64(1))\n";
  std::string all = "%0";
  for (size_t n = 1; n < kSize; ++n) {
    text += fmt::format("  %{0}(a) = Add(%{1}, %{1})\n", n, n - 1);
    all += fmt::format(", %{}", n);
  }
  const Fixture fixture(text + fmt::format("  «end»%{}(a) = MakeTuple({})\n}}\n", kSize, all));
  const std::string path = fixture.at("end")["path"].string();
  const int end = static_cast<int>(fixture.at("end")["line"].integer());

  CHECK(ask("trace", position(path, 4)).size() == 3 * kSize);
  CHECK(ask("trace", position(path, 3).set("down", true)).size() == 3 * kSize);
  CHECK(ask("trace", position(path, end)).size() == kSize);
  const std::string tree = askForText("trace", position(path, end - 1));
  CHECK(contains(tree, "the nearest 200 of 4999 nodes"));
  CHECK_FALSE(contains(tree, "│"));
  CHECK(ask("calls", position(path, 2).set("depth", kSize))["tree"].size() == 2 * limits::kNestingDepth);
  CHECK(ask("graph", position(path, end))["boxes"] == Value(limits::kPictureBoxes));
  CHECK(ask("graph", at(path))["boxes"].integer() <= static_cast<int64_t>(limits::kPictureBoxes));
}

}  // namespace irnav::testing
