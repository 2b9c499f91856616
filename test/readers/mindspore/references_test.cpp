// In each dump, `definition` at every «use» must give exactly the places marked «def».
#include "testing/testing.h"

using namespace irnav;
using namespace irnav::testing;

namespace {

void checkDefinition(std::string_view text) {
  const Fixture dump(text);
  REQUIRE_FALSE(dump.places("use").empty());
  CHECK(placesOf(ask("definition", dump.at("use"))) == dump.places("def"));
  if (dump.places("def").empty()) return;
  CHECK(placesOf(ask("references", dump.at("def"))) == dump.places("use"));
}

}  // namespace

TEST_CASE("a node's number is local to its subgraph") {
  checkDefinition(R"(subgraph @f() {
  %0(a) = ReLU(None)
  Return(%0)
}
subgraph @g parent: [subgraph @f]() {
  «def»%0(a) = Neg(None)
  %1(b) = Add(«use»%0, «use»%0)
  Return(%1)
})");
  checkDefinition(R"(subgraph @f() {
  %0(a) = ReLU(None)
  %1(b) = ReLU(%0)
  Return(%1)
}
subgraph @g parent: [subgraph @f]() {
  Return(«use»%1)
})");
}

TEST_CASE("a parameter goes by its number, however it is spelt") {
  checkDefinition(R"(# IR entry: @f
«def»%para1_inputs: <null>
%para12_other: <null>
subgraph @g parent: [subgraph @f]() {
  Return(«use»$(@f:para1_inputs))
}
subgraph @f() {
  %0(a) = Add(«use»%para1_Parameter_3, %para12_inputs)
  Return(%0)
})");
}

TEST_CASE("a weight that two kernel graphs declare is one parameter") {
  const Fixture dump(R"(subgraph @kernel_graph_0(«def»%para1_w) {
  Return(«use»%para1_w)
}
subgraph @kernel_graph_1(«again»%para1_w) {
  Return(«use»%para1_w)
})");
  CHECK(placesOf(ask("references", dump.at("def"))) == dump.places("use"));
  CHECK(placesOf(ask("references", dump.at("again"))) == dump.places("use"));
}

TEST_CASE("a capture names a node of a graph that may be printed later, never a parameter") {
  checkDefinition(R"(subgraph @g parent: [subgraph @f]() {
  Return(«use»$(@f:x))
}
subgraph @f(%para1_x) {
  «def»%0(x) = ReLU(%para1_x)
  Return(@g)
})");
}

TEST_CASE("an ambiguous capture gives all nodes of that name that have the operand's type") {
  checkDefinition(R"(subgraph @f() {
  «def»%0(x) = Ones(None)
      : (<None, NoShape>) -> (<Tensor[Float32], (2)>)
  %1(x) = Ones(None)
      : (<None, NoShape>) -> (<Tensor[Float32], (3)>)
  «def»%2(x) = Zeros(None)
      : (<None, NoShape>) -> (<Tensor[Float32], (2)>)
  Return(@g)
}
subgraph @g parent: [subgraph @f]() {
  %0(y) = Neg(«use»$(@f:x))
      : (<Tensor[Float32], (2), value=...>) -> (<Tensor[Float32], (2)>)
  Return(%0)
})");
}

TEST_CASE("a graph is named by calls, operands, hints, tuples and parents") {
  checkDefinition(R"(subgraph @f() {
  %0(a) = call «use»@2_✓g.7(None)
  %1(b) = Partial(«use»@2_✓g.7, %0)
  %2(c) = %1[@«use»@2_✓g.7]()
  %3(d) = %1[@FuncUnion(@absent, «use»@2_✓g.7)]()
  %4(e) = %1[FuncUnion(«use»2_✓g.7, absent)]()
  %5(f) = SwitchLayer(%0, (@f, «use»@2_✓g.7))
  %6(g) = Primitive::Switch{prim_type=1}(%0, call «use»@2_✓g.7, DeadNode)
  Return(%2)
}
subgraph «def»@2_✓g.7(%para1_x) {
  Return(%para1_x)
}
subgraph @h parent: [subgraph «use»@2_✓g.7]() {
  Return(None)
})");
}

TEST_CASE("a parameter as callee has only its name") {
  checkDefinition(R"(subgraph @f(«def»%para1_759, %para2_x) {
  %0(a) = «use»759(%para2_x)
  Return(%0)
})");
  checkDefinition(R"(subgraph @f(«def»%para1_[CNode]991) {
  %0(a) = «use»[CNode]991[@@f](None)
  Return(%0)
})");
  checkDefinition(R"(subgraph @f(«def»%para1_rate) {
  Return(@g)
}
subgraph @g parent: [subgraph @f]() {
  %0(a) = «use»$(@f:rate)(None)
  Return(%0)
})");
}

TEST_CASE("an entry's callee that the header spells differently is one of its functions") {
  checkDefinition(R"(# IR entry: @f
%para1_: <Tensor[Float32], (2)>
«def»%para2_: <Func, NoShape>
subgraph @f() {
  %0(a) = «use»Parameter_499[@@absent](%para1_Parameter_498)
  Return(%0)
})");
}

TEST_CASE("an operator is not taken for a parameter of the same name") {
  const Fixture dump(R"(subgraph @f(«def»%para1_identity) {
  %0(a) = identity(«use»%para1_identity) {instance name: reducer}
  Return(%0)
})");
  CHECK(placesOf(ask("references", dump.at("def"))) == dump.places("use"));
}

TEST_CASE("in analyze_fail a parameter goes by name, then up the parents") {
  checkDefinition(R"(subgraph instance: f : 0x10
subgraph @f(«def»%para0_x, %para0_y) {
#------------------------> 0
  %0(a) = call @g(«use»%para0_x)
  Return(%0)
}
subgraph @other(%para0_x) {
  Return(%para0_x)
}
subgraph @g parent: [subgraph @f](%para0_y) {
  %0(a) = Add(«use»%para0_x, %para0_y)
  Return(%0)
})");
  checkDefinition(R"(subgraph @f(%para0_x) {
#------------------------> 0
  %0(a) = Add(%para0_x, «use»%para0_y)
  Return(%0)
})");
}

TEST_CASE("two graphs of one name are both candidates, unless they are one instance") {
  checkDefinition(R"(subgraph instance: f : 0x10
subgraph «def»@f() {
  Return(«use»@f)
}
subgraph instance: f : 0x20
subgraph «def»@f(%para0_x) {
  Return(%para0_x)
}
subgraph instance: f : 0x20
subgraph @f(%para0_x) {
  Return(%para0_x)
})");
}

TEST_CASE("funcgraph syntax resolves graphs, nodes and a parent's parameters") {
  const std::string text = R"(# [No.1] f.1
funcgraph fg_1(
        «parameter»%para1 : Tensor(F32)[2]    # x
    ) {
    «node»%1 : Func = FuncGraph::«graph-use»fg_2(«parameter-use»%para1)    #(Tensor(F32)[2])    # fg_2=g.2 #scope: Default
    Primitive::Return{prim_type=1}(«node-use»%1)    #(Func) #scope: Default
}
# [No.2] g.2
funcgraph «graph»fg_2[fg_1](
) {
    %1 : $(f.1):Func = Primitive::J{prim_type=1}[names=["a(", "b"]](«parameter-use»%para1)    #(Func) #scope: Default
    Primitive::return(%1)    #(Func) #scope: Default
})";
  const Fixture dump(text);
  for (const std::string name : {"parameter", "node", "graph"}) {
    CHECK(placesOf(ask("references", dump.at(name))) == dump.places(name + "-use"));
  }
}

TEST_CASE("in release 1.0 a bare parameter belongs to a graph that leads here") {
  checkDefinition(R"(subgraph @f(«def»%para_x) {
  return(@g)
}
subgraph @unrelated(%para_x) {
  return(%para_x)
}
subgraph @g() {
  return(«use»%para_x)
})");
}

TEST_CASE("in release 1.0 a %0 that may be a capture has no definition") {
  checkDefinition(R"(subgraph @g() {
  %0(output) = S-Prim-BiasAdd(«use»%0, None)
  return(%0)
})");
  checkDefinition(R"(subgraph @g() {
  %0(a) = Neg(%0)
  %1(b) = Add(«use»%0, %0)
  return(%1)
})");
  checkDefinition(R"(subgraph @g() {
  «def»%0(a) = Neg(None)
      : (<None>) -> (<Tensor[Float32]x[const vector][2]>)
  %1(b) = Add(%0, «use»%0)
      : (<Tensor[Float32]x[const vector][3]>, <Tensor[Float32]x[const vector][2]>) -> (<Func>)
  return(%1)
})");
}

TEST_CASE("operands after a tensor that spans lines are found") {
  checkDefinition(R"(subgraph @f() {
  «def»%0(a) = Ones(None)
  %1(b) = MaskedFill(Tensor(shape=[2, 1], dtype=Float32, value=
[[ 1.0]
 [ 1.0]]), «use»%0, Tensor(shape=[], dtype=Float32, value=0)) cnode_attrs: {checkpoint: Bool(1)}
      : (<Tensor[Float32], (2, 1)>, <Tensor[Bool], (2, 1)>, <Tensor[Float32], ()>) -> (<Tensor[Float32], (2, 1)>)
  Return(%1)
})");
}

TEST_CASE("what looks like a reference inside a string is none") {
  const std::string statement = GENERATE(
      R"(Print("say "hi", %0, @f # ) 你好
}
next \", «use»%0) {instance name: pr})",
      R"(Print("a", %0, "b", «use»%0))", R"(Print("hidden: %0 @f # (", «use»%0) cnode_attrs: {id: "1"})",
      R"(Print(hidden: %0 @f # (, «use»%0) primitive_attrs: {io: true})", R"(Print(a ) b, «use»%0))");
  checkDefinition(R"(subgraph @f() {
  «def»%0(a) = Ones(None)
  %1(b) = )" + statement +
                  R"(
      : (<String, NoShape>, <Tensor[Float32], (2)>) -> (<Tensor[Int32], (1)>)
  Return(%1)
})");
}

TEST_CASE("the first parenthesis need not open the operands") {
  const std::string callee = GENERATE("Tensor(shape=[], dtype=Float32, value=0)", "class 'str'",
                                      "HyperMapPy_map[f]{fn_leaf: f{(NoneType), (Tensor)}}", "$(@g:x)[@@h]");
  checkDefinition("subgraph @f() {\n  «def»%0(a) = Ones(None)\n  %1(b) = " + callee +
                  "(«use»%0)\n  Return(%1)\n}");
}

TEST_CASE("a parameter's name is free text") {
  checkDefinition(R"(# IR entry: @f
«def»%para3_my w, (0): 权重: <Ref[Tensor[Float32]], (3, 3), ref_key=my w, (0): 权重, is_parameter>  :  has_default
subgraph @f() {
  %0(a) = Load(«use»%para3_my w, (0): 权重, UMonad[U])
      : (<Ref[Tensor[Float32]], (3, 3), ref_key=my w, (0): 权重>, <UMonad, NoShape>) -> (<Tensor[Float32], (3, 3)>)
  Return(%0)
})");
}

TEST_CASE("a reference that is cut short is not taken for a shorter one") {
  const Fixture dump(
      "subgraph @f() {\n  «def»%1(a) = Ones(None)\n  %12(b) = Neg(None)\n  %13(c) = Add(«use»%1, %1");
  CHECK(placesOf(ask("references", dump.at("def"))) == dump.places("use"));
}

TEST_CASE("two dumps in one file keep their names apart") {
  checkDefinition(R"(# IR entry: @f
%para1_x: <null>
subgraph @f() {
  Return(%para1_x)
}
# IR entry: @f
«def»%para1_x: <null>
subgraph @f() {
  Return(«use»%para1_x)
})");
}

TEST_CASE("in sort mode 1, a parameter's number holds only within its graph") {
  const std::string text = R"(# IR entry: @f
# Total subgraph: 3

%para1_a: <Tensor[Float32], (2)>
subgraph @f() {
  %0(r) = call @outer(%para1_a, %para1_a)
  Return(%0)
}
subgraph @outer(«x»%para2_x, «y»%para3_y) {
  %0(h) = Mul(«x use»%para2_x, «y use»%para3_y)
      # In file net.py:3/h = x * y/
  %1(r) = call @inner(%0)
  Return(%1)
}
subgraph @inner parent: [subgraph @outer](«own»%para2_x) {
  %0(s) = Neg(«own use»%para2_x)
  %1(h) = Mul(«x use»%para2_x, «y use»%para3_y)
      # In file net.py:3/h = x * y/
  %2(t) = AddN(%0, %1, «x use»$(@outer:para2_x))
  Return(%2)
})";
  const Fixture dump(text);
  for (const std::string name : {"x", "y", "own"})
    CHECK(placesOf(ask("references", dump.at(name))) == dump.places(name + " use"));
}

TEST_CASE("an excerpt shows sort mode 1 by giving one number to two names") {
  checkDefinition(R"(subgraph @f(%para3_x) {
  Return(%para3_x)
}
subgraph @g(«def»%para3_value) {
  Return(«use»%para3_value)
})");
}

TEST_CASE("a kernel graph names the graph that it calls as an operand, or in an attribute") {
  checkDefinition(R"(subgraph «def»@kernel_graph1(%para1_h) {
  Return(%para1_h)
}
subgraph @kernel_graph0(%para2_x) {
  %0(a) = call(«use»@kernel_graph1, %para2_x)
  %1(b) = CallInline(%0) primitive_attrs: {kernel_graph: «use»kernel_graph1}
  Return(%1)
})");
}
