#include "helpers.h"
#include "testing/failure_fixture.h"

namespace irnav::testing {
namespace {

struct ExplainedFile {
  explicit ExplainedFile(const std::string& dump)
      : fixture("//- analyze_fail.ir\n" + dump),
        result(ask("explain", at(fixture.path("analyze_fail.ir")))),
        text(askForText("explain", at(fixture.path("analyze_fail.ir")))) {}

  Fixture fixture;
  Value result;
  std::string text;
};

}  // namespace

TEST_CASE("explain names a keyword argument, with the value that the caller gave it") {
  const ExplainedFile failed(failureDump(R"(subgraph @main() {  @1
  %0(f) = resolve(NameSpace[ClassMember: 'Net'], join)  :: External; External -> Func
  %1(a) = MakeTuple(%para1_x)  :: 2, 4 -> <Tuple[Tensor[Float32]], TupleShape((2, 4))>
  %2(k) = MakeTuple("keep", "axis")  :: String; String -> <Tuple[String*2], NoShape>
  %3(v) = MakeTuple(Bool(1), I64(-1))  :: Bool; Int64 -> <Tuple[Bool,Int64], NoShape>
  %4(d) = make_dict(%2, %3)  :: Tuple; Tuple -> <Dictionary[[keep,axis,],[Bool,Int64]], NoShape>
> 0
  %5(r) = DoUnpackCall(%0, %1, %4)  :: Func; Tuple; Dictionary -> null  @2
  Return(%5)
}
subgraph @UnpackCall_1(%para0_f, %para0_a, %para0_d) {
  %0(v) = dict_getitem(%para0_d, "axis")  :: Dictionary; String -> Int64
  %1(k) = make_keyword_arg("axis", %0)  :: String; Int64 -> <Keyword[key : axis, value : Int64], NoShape>
> 1
  %2(r) = f(%1)  :: Keyword -> null
  Return(%2)
})"));
  CHECK(failed.result["node"]["callee"] == Value("join"));
  const Value keyword = failed.result["operands"].at(0)["elements"].at(0);
  CHECK(keyword["keyword"] == Value("axis"));
  CHECK(keyword["literal"] == Value("-1"));
  CHECK(contains(failed.text, "axis=-1"));
}

TEST_CASE("explain finds who made a value that holds no tensor") {
  const ExplainedFile failed(failureDump(R"(subgraph @main() {  @1
  %0(f) = resolve(NameSpace[SymbolStr: 'main'], collect)  :: External; External -> Func
  «made»%1(levels) = %0(%para1_x)  :: 2, 4 -> <Tuple[], TupleShape()>  @21
> 0
  %2(r) = call @first(%1, I64(0))  :: <Tuple[], TupleShape()>; Int64 -> null  @23
  Return(%2)
}
subgraph @first(%para0_data, %para0_index) {  @L1
> 1
  %0(r) = pick(%para0_data, %para0_index)  :: <Tuple[], TupleShape()>; Int64 -> null  @L2
  Return(%0)
})"));
  const Value& operands = failed.result["operands"];
  CHECK(operands.at(0)["origin"]["line"] == failed.fixture.at("made")["line"]);
  CHECK(operands.at(1)["literal"] == Value("0"));
  CHECK(contains(failed.text, "made by %1 = collect"));
  CHECK(contains(failed.text, "m.py:21"));
}

TEST_CASE("an operator that is made in place has its class's name") {
  const auto calleeAfter = [](const std::string& making, const std::string& below = "") {
    const std::string graph = "subgraph @main() {  @1\n" + making +
                              "\n> 0\n  %9(r) = %5(%para1_x)  :: 2, 4 -> null  @2\n  Return(%9)\n}\n";
    return ExplainedFile(failureDump(graph + below)).result["node"]["callee"].string();
  };
  const std::string lookUp =
      "  %0(o) = resolve(NameSpace[SymbolStr: 'main'], ops)\n  %1(c) = getattr(%0, \"Reshape\")\n";
  CHECK(calleeAfter(lookUp + "  %5(op) = %1()") == "Reshape");
  CHECK(calleeAfter(lookUp + "  %2(h) = getattr(%0, \"cached\")\n  %3(c) = %2(%1)\n  %5(op) = %3()") ==
        "Reshape");
  const std::string listed =
      "# order:\n#   1: @main:op{[0]: ValueNode<ClassType> class 'mindspore.ops.Concat', [1]: "
      "ValueNode<Int64Imm> 1}\n";
  CHECK(calleeAfter("  %5(op) = ClassType(I64(1))", listed) == "Concat");
  CHECK(calleeAfter("  %5(op) = ClassType()", listed) != "Concat");
}

TEST_CASE("parameters of one name are passed on in order") {
  const ExplainedFile failed(failureDump(R"(%para2_label: <null>
subgraph @main() {  @1
> 0
  %0(r) = call @grad(%para1_x, %para2_label)  :: 2, 4; 2, 5 -> null  @2
  Return(%0)
}
subgraph @grad(%para0_grad, %para0_grad) {
> 1
  %0(r) = Loss(%para0_grad, %para0_grad)  :: 2, 4; 2, 5 -> null
  Return(%0)
})"));
  CHECK(failed.result["operands"].at(0)["origin"]["name"] == Value("%para1_x"));
  CHECK(failed.result["operands"].at(1)["origin"]["name"] == Value("%para2_label"));
}

TEST_CASE("an untyped parameter of the entry is a weight if it is used as one") {
  const ExplainedFile failed(R"(subgraph @main(%para1_x, %para2_w) {
#------------------------> 0
  %1(r) = MatMul(%para1_x, %para2_w)
      : (<Tensor[Float32], (8, 64)>, <Ref[Tensor[Float32]], (16, 256)>) -> (<null>)
  Return(%1)
}
)");
  CHECK(failed.result["operands"].at(0)["input"].flag());
  CHECK(failed.result["operands"].at(1)["weight"].flag());
  CHECK_FALSE(contains(failed.text, "network's inputs"));
}

}  // namespace irnav::testing
