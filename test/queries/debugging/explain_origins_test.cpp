#include <fmt/format.h>

#include "helpers.h"
#include "testing/failure_fixture.h"

namespace irnav::testing {
namespace {

struct Explained {
  explicit Explained(std::string_view graphs, std::string_view message = "It failed.\n")
      : fixture("//- analyze_fail.ir\n" + failureDump(graphs, message)),
        file(at(fixture.path("analyze_fail.ir"))),
        result(ask("explain", file)),
        text(askForText("explain", file)) {}

  Value lineOf(const std::string& marker) const { return fixture.at(marker)["line"]; }

  Fixture fixture;
  Value file;
  Value result;
  std::string text;
};

// By callee or operator, and a parameter by its name.
Words chainOf(const Value& tensor) {
  Words names;
  for (const Value& step : tensor["upstream"].items()) {
    const char* key = step.has("op") ? "op" : "name";
    names.push_back(step[step.has("callee") ? "callee" : key].string());
  }
  return names;
}

// The start of a graph in which %1 is `a(x)`, of that shape.
std::string afterLayer(std::string_view shape, std::string_view rest) {
  return fmt::format(R"(subgraph @main() {{  @1
  %0(f) = resolve(NameSpace[ClassMember: 'Net'], a)  :: External; External -> Func
  %1(y) = %0(%para1_x)  :: 2, 4 -> {}  @2
{})",
                     shape, rest.substr(1));
}

std::string loopOverLayers(std::string_view callee) {
  return fmt::format(R"(subgraph @main() {{  @1
> 0
  %0(r) = call @↵main(%para1_x)  :: 2, 4 -> null  @2
  Return(%0)
}}
subgraph @↵main(%para0_фx) {{  @1
  %0(s) = Switch(Bool(1), @↻main, @↓main)  :: Bool; Func; Func -> Func
> 4
  %1(r) = %0()  @2
  Return(%1)
}}
subgraph @↻main parent: [subgraph @↵main]() {{  @1
  %0(g) = resolve(NameSpace[CommonOPS: 'trope'], getitem)  :: External; External -> Func
  %1(layer) = %0((a, b), I64(0))  :: Tuple; Int64 -> Func
> 5
  «call»%2(x) = %1($(@↵main:para0_фx))  :: 2, 4 -> 2, 8  @3
> 3
  %3(r) = call @↵main(%2)  :: 2, 8 -> null  @2
  Return(%3)
}}
{})",
                     callee);
}

}  // namespace

TEST_CASE("explain shows the tensor whose method failed") {
  const Explained failure(afterLayer("2, 8", R"(
  %2(m) = getattr(%1, "view")  :: 2, 8; String -> Func
> 0
  %3(r) = %2(I64(3), I64(5))  :: Int64; Int64 -> null  @3
})"));
  CHECK(textsOf(failure.result["operands"], "operand") == Words{"I64(3)", "I64(5)"});
  CHECK(shapeText(failure.result["receiver"]["shape"]) == "(2, 8)");
  CHECK(chainOf(failure.result["receiver"]) == Words{"a", "%para1_x"});
  CHECK(contains(failure.text, "Float32 (2, 8) was made by a  m.py:2"));
}

TEST_CASE("a method's tensor is its first argument, also when the next has the same type") {
  const Explained failure(afterLayer("2, 4", R"(
  %2(m) = getattr(%1, "matmul")  :: 2, 4; String -> Func
> 0
  %3(r) = %2(%para1_x)  :: 2, 4 -> null  @3
}
subgraph @tensor_matmul_1(%para0_input, %para0_other) {  @L1
> 1
  %0(r) = MatMul(%para0_input, %para0_other)  :: 2, 4; 2, 4 -> null
})"));
  CHECK(chainOf(failure.result["operands"].at(0)) == Words{"%para0_input", "a", "%para1_x"});
  CHECK(chainOf(failure.result["operands"].at(1)) == Words{"%para0_other", "%para1_x"});
}

TEST_CASE("a chain crosses a call with keywords only into the graph of that name") {
  const auto chain = [](std::string_view graph) {
    const Explained failure(afterLayer("2, 8", fmt::format(R"(
  %2(m) = getattr(%1, "sum")  :: 2, 8; String -> Func
  %3(d) = make_dict(("axis"), (I64(3)))  :: Tuple; Tuple -> <Dictionary[[axis,],[Int64]], NoShape>
> 0
  %4(r) = DoUnpackCall(%2, %3)  :: Func; <Dictionary[[axis,],[Int64]], NoShape> -> null  @3
}}
subgraph @{}(%para0_input, %para0_axis) {{  @L1
> 2
  %0(r) = Sum(%para0_input, %para0_axis)  :: 2, 8; Int64 -> null
}})",
                                                           graph)));
    return failure.result["operands"].at(0);
  };
  CHECK(chainOf(chain("tensor_sum_1")) == Words{"%para0_input", "a", "%para1_x"});
  CHECK(chainOf(chain("helper_1")) == Words{"%para0_input"});
  CHECK(chain("helper_1")["upstream"].at(0)["argument_unknown"].flag());
}

TEST_CASE("a check without tensors shows those of the user's call") {
  const Explained failure(afterLayer("2, 8", R"(
  %2(m) = getattr(%1, "permute")  :: 2, 8; String -> Func
> 0
  «call»%3(r) = %2(I64(0), I64(2), I64(1))  :: Int64; Int64; Int64 -> null  @3
}
subgraph @tensor_permute_1(%para0_input, %para0_axes) {  @L1
> 1
  %0(r) = raise("ValueError")  :: String -> null  @L2
})"));
  CHECK(failure.result["within"]["line"] == failure.lineOf("call"));
  CHECK(chainOf(failure.result["within"]["receiver"]) == Words{"a", "%para1_x"});
}

TEST_CASE("an operand that is a tensor's shape leads to the tensor") {
  const Explained failure(afterLayer("2, 8", R"(
  %2(s) = getattr(%1, "shape")  :: 2, 8; String -> Tuple
> 0
  %3(r) = check(%2)  :: Tuple -> null  @3
})"));
  CHECK(chainOf(failure.result["operands"].at(0)["read_from"]) == Words{"a", "%para1_x"});
}

TEST_CASE("each tensor of a list has a chain, and an item of a tuple only its own") {
  const Explained failure(afterLayer("2, 8", R"(
  %2(t) = Transpose(%para1_x)  :: 2, 4 -> 4, 2
  %3(u) = Neg(%2)  :: 4, 2 -> 4, 2
  %4(k) = resolve(NameSpace[CommonOPS: 'trope'], MakeTuple)  :: External; External -> Func
  %5(p) = %4(%3, %2)  :: 4, 2; 4, 2 -> <Tuple[Tensor[Float32]*2], TupleShape((4, 2), (4, 2))>
  %6(g) = resolve(NameSpace[CommonOPS: 'trope'], getitem)  :: External; External -> Func
  %7(i) = %6(%5, I64(1))  :: <Tuple[Tensor[Float32]*2], TupleShape((4, 2), (4, 2))>; Int64 -> 4, 2
  %8(k) = resolve(NameSpace[CommonOPS: 'trope'], make_list)  :: External; External -> Func
  %9(l) = %8(%1, %7)  :: 2, 8; 4, 2 -> <List[Tensor[Float32]*2], ListShape[(2, 8), (4, 2)]>
> 0
  %10(r) = call @concat(%9)  :: <List[Tensor[Float32]*2], ListShape[(2, 8), (4, 2)]> -> null  @3
}
subgraph @concat(%para0_tensors) {  @L1
> 1
  %0(r) = Concat(%para0_tensors)  :: <List[Tensor[Float32]*2], ListShape[(2, 8), (4, 2)]> -> null
})"));
  const Value& elements = failure.result["operands"].at(0)["elements"];
  REQUIRE(elements.size() == 2);
  CHECK(chainOf(elements.at(0)) == Words{"a", "%para1_x"});
  CHECK(chainOf(elements.at(1)) == Words{"getitem", "Transpose", "%para1_x"});
  CHECK(contains(failure.text, "Float32 (4, 2) was made by Transpose"));
}

TEST_CASE("a chain goes through a loop whose types are those of its first iteration") {
  const Explained failure(loopOverLayers(R"(subgraph @Dense(%para0_x) {  @L1
> 6
  %0(r) = MatMul(%para0_x)  :: 2, 6 -> null  @2
})"));
  const Value& operand = failure.result["operands"].at(0);
  CHECK(chainOf(operand) == Words{"%para0_x", "%para0_фx", "layer", "%para1_x"});
  CHECK(operand["upstream"].at(1)["loop_variable"].flag());
  CHECK(operand["upstream"].at(2)["first_iteration"].flag());
  CHECK(operand["upstream"].at(3)["starts_loop"].flag());
  CHECK(operand["origin"]["line"] == failure.lineOf("call"));
  CHECK(contains(failure.text, "Float32 (2, 6) was made in an earlier iteration of the loop by layer"));
  // The library's node carries the line that names the layer, not the one that calls it.
  CHECK(fileAndLine(failure.result["source"]) == "m.py:3");
}

TEST_CASE("explain does not take a first iteration's operands for those that failed") {
  const Explained failure(loopOverLayers(""));
  CHECK(failure.result["first_iteration"].flag());
  CHECK(!failure.result["operands"].at(0).has("origin"));
  CHECK(contains(failure.text, "A later iteration of the loop failed"));
}

TEST_CASE("a failed join shows its message once, and what each branch returns") {
  const std::string once =
      "Type Join Failed\n\n--------\n- Framework Error Message:\n--------\nThis: Float32\n\n--------\n"
      "- The Traceback of Net Construct Code:\n--------\n# 0 In file /data/m.py:2, 4~8\n    code\n\n";
  const Explained failure(R"(subgraph @main() {  @1
  %0(s) = Switch(%para1_x, @✓main, @✗main)  :: 1; Func; Func -> Func
> 0
  %1(r) = %0(UMonad[U])  :: UMonad -> null  @2
  Return(%1)
}
# The rest function graphs are the following:
subgraph @✓main(%para0_u) {
  %0(a) = Neg(%para1_x)
  %1(b) = Depend(%0, %para0_u)
  «then»Return(%1)
}
subgraph @✗main(%para0_u) {
  «else»Return(I64(3))
})",
                          once + once);
  CHECK(failure.result["message"] == Value("Type Join Failed\n\n- Framework Error Message:\nThis: Float32"));
  const Value& branches = failure.result["branches"];
  CHECK(branches.at(0)["line"] == failure.lineOf("then"));
  CHECK(branches.at(0)["value"]["op"] == Value("Neg"));
  CHECK(branches.at(1)["line"] == failure.lineOf("else"));
  CHECK(branches.at(1)["value"]["operand"] == Value("I64(3)"));
  CHECK(!contains(failure.text, "UMonad"));
  CHECK(warningsOf("explain", failure.file).empty());
}

TEST_CASE("the line that a parser's error marks is the source") {
  const Explained failure(R"(subgraph @main() {
> 0
  %0(f) = resolve(NameSpace[Entry: 'construct'], construct)  :: External; External -> null
})",
                          "'y' is not defined.\nIn file /data/m.py:44\n    def construct(self, x):\n"
                          "        y = x\n        ~<-------------HERE\n");
  CHECK(fileAndLine(failure.result["source"]) == "m.py:44");
  CHECK(failure.result["source"]["text"] == Value("y = x"));
}

TEST_CASE("explain names a pass that failed, even if its message is not in the log") {
  const Fixture fixture(R"(//- passes.log
// -----// IR Dump After CSE Failed (cse) //----- //
func.func @f() {
  return
}
)");
  CHECK(askForText("explain", at(fixture.path("passes.log"))).starts_with("The pass cse failed."));
}

}  // namespace irnav::testing
