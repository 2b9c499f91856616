#include "readers/mlir/mlir_reader.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

struct Read {
  explicit Read(const std::string& text)
      : source(Source::fromText(text)),
        dump(mlir::reader().scan(source, Task())),
        traits(mlir::reader().readTraits(source, dump, Task())) {}

  NodeId id(std::string_view name) const {
    for (NodeId node = 0; node < dump.nodeCount(); ++node) {
      if (dump.name(node).text() == name) return node;
    }
    FAIL("no node " << name);
    return kNone;
  }
  const NodeTraits& operator[](std::string_view name) const { return traits.nodes[id(name)]; }
  Details details(std::string_view name) const { return mlir::reader().readDetails(source, dump, id(name)); }

  std::string flows(std::string_view name) const {
    std::vector<std::string> names;
    for (const Reference& reference : dump.references(id(name))) {
      if (reference.use != Use::Flow) continue;
      const NodeId from = dump.target(reference);
      names.emplace_back((dump.name(from).empty() ? dump.op(from) : dump.name(from)).text());
    }
    return join(names, " ");
  }

  std::string frames(std::string_view name) const {
    std::vector<std::string> stacks;
    for (const Stack& stack : traits.stacksOf(id(name))) {
      std::vector<std::string> places;
      places.reserve(stack.frames.size());
      for (const uint32_t frame : stack.frames)
        places.push_back(traits.frames[frame].path + ":" + std::to_string(traits.frames[frame].line));
      stacks.push_back(join(places, " "));
    }
    return join(stacks, " | ");
  }

  Source source;
  Dump dump;
  Traits traits;
};

TEST_CASE("the result's type, shape and attributes are read from any syntax") {
  const auto [statement, type, shape,
              attributes] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"arith.addf %a, %a : tensor<4x?xf32>", "tensor<4x?xf32>", "(4, -1)", ""},
      {"arith.cmpi slt, %a, %a : vector<4xi32>", "vector<4xi1>", "(4)", "syntax: slt, _, _"},
      {"arith.index_cast %a : index to i32", "i32", "", ""},
      {"affine.load %a[%a, %a - 1] : memref<8x8xf32, 3>", "f32", "", "syntax: _[_, _ - 1]"},
      {"vector.extract %a[0] : vector<2xf32> from vector<4x2xf32>", "vector<2xf32>", "(2)", "syntax: _[0]"},
      {"llvm.getelementptr %a[%a] : (!llvm.ptr, i64) -> !llvm.ptr, i32", "!llvm.ptr", "", ""},
      {"llvm.extractvalue %a[3] : !llvm.struct<(ptr, i64)>", "", "", "syntax: _[3]"},
      {"linalg.fill {z = 1, m = #map, u} ins(%a : f32) outs(%a : tensor<*xf32>) -> tensor<*xf32>",
       "tensor<*xf32>", "(-2)", "m: affine_map<(d0) -> (d0)>\nu: unit\nz: 1"},
      {R"("x.y"(%a) <{p = [1, 2]}> {q = "s"} : (f32) -> tensor<f32>)", "tensor<f32>", "()",
       "p: [1, 2]\nq: \"s\""},
      {"torch.aten.relu %a : f32 -> !torch.vtensor<[2,?],f32>", "!torch.vtensor<[2,?],f32>", "(2, -1)", ""},
      {"x.generic ins(%a : f32) {\n  x.yield %a : i8\n} -> tensor<3xf32>", "tensor<3xf32>", "(3)", ""},
      {"spirv.SLessThan %a, %a : i32", "i1", "", ""},
      {"pdl.operation (%a : !pdl.value) -> (%a : !pdl.type)", "", "", ""},
      {"func.call @f(%a) : (f32) -> i8", "i8", "", "callee: @f"},
  }));
  CAPTURE(statement);
  const Read read("#map = affine_map<(d0) -> (d0)>\nfunc.func @f(%a: f32) {\n%r = " + statement +
                  " loc(unknown)\n}\n");
  CHECK(read["%r"].type.text() == type);
  CHECK(read["%r"].shape.text() == shape);
  CHECK(read["%r"].attributes.text() == attributes);
  CHECK(read.details("%r").result.text == type);
}

TEST_CASE("a constant's value is its operand, in both forms") {
  const Read read(R"(%a = arith.constant 3 : i32
%b = "arith.constant"() <{value = 4 : i32}> : () -> i32
%c = llvm.mlir.constant(5 : index) : i64
%d = arith.addi %a, %b : i32)");
  CHECK(read.traits.constants(read.id("%a"))[0].text() == "3");
  CHECK(read.traits.constants(read.id("%b"))[0].text() == "4 : i32");
  CHECK(read.details("%c").operands[0].text == "5 : index");
  REQUIRE(read.traits.constants(read.id("%d")).size() == 2);
  CHECK(read.traits.constants(read.id("%d"))[1].empty());
}

TEST_CASE("large constants are cut, and still differ") {
  const std::string start = "arith.constant dense<\"0x" + std::string(100000, '0');
  const Read read("%a = " + start + "1\"> : tensor<9xi8>\n%b = " + start + "2\"> : tensor<9xi8>\n");
  const Atom first = read.traits.constants(read.id("%a"))[0];
  CHECK(first.text().size() < 1000);
  CHECK(first.text() != read.traits.constants(read.id("%b"))[0].text());
}

TEST_CASE("each result has its own type") {
  const Read read(R"(func.func @f(%arg0: i8 {x.y} loc("a.py":1:1)) {
  %0:2 = x.pair %arg0 : (i8) -> (i32, tensor<2xf32>)
  %sum, %carry = x.add %0#1, %arg0 : i32, i1
})");
  CHECK(read["%0"].element.text() == "Tuple");
  CHECK(read["%carry"].type.text() == "i1");
  CHECK(read["%sum"].attributes.text() == "syntax: _#1, _");
  const Details sum = read.details("%sum");
  CHECK(sum.operands[0].type.text == "tensor<2xf32>");
  CHECK(sum.operands[1].type.text == "i8");
}

TEST_CASE("types after an arrow belong to the last results") {
  const Read read(R"(%base, %offset = memref.extract_strided_metadata %m : memref<8xf32> -> memref<f32>, index
%token, %value = async.execute -> !async.value<f32> {
})");
  CHECK(read["%base"].type.text() == "memref<f32>");
  CHECK(read["%offset"].type.text() == "index");
  CHECK(read["%token"].type.empty());
  CHECK(read["%value"].type.text() == "!async.value<f32>");
}

TEST_CASE("a while loop's body gets what its condition hands on") {
  const Read read(R"(func.func @f(%init: i32) {
  %r = scf.while (%i = %init) : (i32) -> i32 {
    %square = x.y %i : i32
    scf.condition(%i) %square : i32
  } do {
  ^bb0(%j: i32):
    %k = x.y %j : i32
    scf.yield %k : i32
  }
})");
  CHECK(read.flows("%j") == "%square");
  CHECK(read.flows("%i") == "%init %k");
  CHECK(read.flows("%r") == "scf.condition");
}

TEST_CASE("locations become frames") {
  const Read read(R"(#caller = loc("main.py":9:1)
%a = x.y : i1 loc("a\22b.py":3:4 to 5:6)
%b = x.y : i1 loc(callsite("relu"("lib.py":2:1) at #caller))
%c = x.y : i1 loc(fused<"meta">[#late, "b.py":7:1, unknown])
%d = x.y : i1 loc(#circle)
%e = x.y : i1 loc("whole.mlir":0:0)
#late = loc(callsite(#caller at #caller))
#circle = loc(fused[#circle, #circle])
)");
  CHECK(read.frames("%a") == "a\"b.py:3");
  CHECK(read.traits.innermostFrame(read.id("%a"))->endLine == 5);
  CHECK(read.frames("%b") == "lib.py:2 main.py:9");
  CHECK(read["%b"].scope.text() == "relu");
  CHECK(read.frames("%c") == "main.py:9 main.py:9 | b.py:7");
  CHECK(read.frames("%d").empty());
  CHECK(read.frames("%e").empty());
}

TEST_CASE("values flow into arguments and out of regions") {
  const Read read(R"(func.func @f(%n: index, %init: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%acc = %init) -> (f32) {
    %next = x.step %acc : f32
    scf.yield %next : f32
  }
  cf.cond_br %n, ^a(%r : f32), ^b(%init, %n : f32, index)
^a(%x: f32):
  "cf.br"(%x, %n)[^b] : (f32, index) -> ()
^b(%y: f32, %z: index):
  return
})");
  CHECK(read.flows("%acc") == "%init %next");
  CHECK(read.flows("%r") == "scf.yield");
  CHECK(read.flows("%x") == "%r");
  CHECK(read.flows("%y") == "%init %x");
  CHECK(read["%next"].scope.text() == "f/scf.for");
  CHECK(read.details("%next").scope == "f/scf.for");
  CHECK(read["%next"].region.text() == "scf.for");
  CHECK(read.dump.op(read.dump.graph(0).result).text() == "func.return");
}

}  // namespace
}  // namespace irnav::testing
