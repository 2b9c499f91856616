// Definitions and references. Each «use» must lead to the «def», and the «def» must have just those uses.
#include "testing/testing.h"

namespace irnav::testing {
namespace {

void check(const std::string& text) {
  const Fixture fixture("//- a.mlir\n" + text);
  const Value uses = ask("references", fixture.at("def"));
  CHECK(placesOf(uses) == fixture.places("use"));
  for (const Value& use : uses.items()) {
    const Value at = position(use["path"].string(), static_cast<int>(use["line"].integer()),
                              static_cast<int>(use["column"].integer()));
    CHECK(placesOf(ask("definition", at)) == fixture.places("def"));
  }
  const Value findings = ask("check", Value::map({{"path", fixture.path("a.mlir")}}));
  CHECK(findings["unparsed"] == Value::list());
  CHECK(findings["unresolved"] == Value::list());
}

TEST_CASE("every result of a group leads to the group") {
  check(R"(func.func @f() -> i32 {
  «def»%0:2 = unknown.pair : i32, i32
  %1 = unknown.add «use»%0#0, «use»%0#1 : i32
  return %1 : i32
})");
}

TEST_CASE("an operation that is printed without its dialect uses its first operand too") {
  check(R"(func.func @f() -> i32 {
  «def»%0 = a.b : i32
  %1 = call @g(«use»%0) : (i32) -> i32
  return «use»%0 : i32
}
func.func private @g(i32) -> i32)");
}

TEST_CASE("named results are told apart") {
  check(R"(func.func @f(%arg0: i32) {
  %low, «def»%high = arith.mulsi_extended %arg0, %arg0 : i32
  unknown.sink %low, «use»%high : i32
})");
}

TEST_CASE("sibling regions and functions reuse names") {
  check(R"(func.func @f(%arg0: i1) {
  scf.if %arg0 {
    %5 = a.b : i32
    a.use %5
  } else {
    «def»%5 = a.b : i32
    a.use «use»%5
  }
}
func.func @g() {
  %5 = a.b : i32
  a.use %5
})");
}

TEST_CASE("a use can come before its definition, even in the head of a region") {
  check(R"(func.func @f() {
  cf.br ^bb2
^bb1:  // pred: ^bb2
  scf.for %arg0 = «use»%0 to «use»%0 step «use»%0 {
    a.use «use»%0, %arg0
  }
  return
^bb2:  // %0 in a comment
  «def»%0 = arith.constant 1 : index
  cf.br ^bb1
})");
}

TEST_CASE("arguments are found in an operation's own syntax") {
  const std::string head =
      GENERATE("scf.for «def»%i = %n to %n step %n",
               "%r = scf.for %j = %n to %n step %n iter_args(«def»%i = %n) -> (index)",
               "scf.parallel (%j, «def»%i) = (%n, %n) to (%n, %n)", "scf.forall («def»%i, %j) in (%n, 4)",
               "%t = async.execute (%n as «def»%i: index)",
               "%r = linalg.reduce ins(%n : index) dimensions = [0] \n    («def»%i: f32, %j: f32)",
               "%r = x.reduce(%n init: %n) : index\n   reducer(«def»%i: f32)",
               "\"x.loop\"(%n) ({\n  ^bb0(«def»%i: index):\n  x.inner");
  check("func.func @f(%n: index) {\n  " + head + " {\n    a.use «use»%i, %n\n  }" +
        (head[0] == '"' ? "\n  }) : (index) -> ()" : "") + "\n}");
}

TEST_CASE("a second region's block hides the first one's arguments") {
  check(R"(func.func @f(%arg0: i32) {
  %0 = scf.while («def»%arg1 = %arg0) : (i32) -> i32 {
    scf.condition(%arg0) «use»%arg1 : i32
  } do {
  ^bb0(%arg1: i32):
    scf.yield %arg1 : i32
  }
})");
}

TEST_CASE("labels belong to their region") {
  check(R"(func.func @f(%arg0: i32) {
  cf.switch %arg0 : i32, [
    default: «use»^bb1,
    1: «use»^bb1
  ]
«def»^bb1:
  scf.execute_region {
    cf.br ^bb1
  ^bb1:
    scf.yield
  }
  "cf.br"()[«use»^bb1] : () -> ()
})");
}

TEST_CASE("symbols are found in the nearest table, and through nested ones") {
  check(R"(module {
  func.func private @k()
  gpu.module @inner {
    gpu.func «def»@k() kernel {
      func.call «use»@k() : () -> ()
    }
    x.entry_point "compute" «use»@k
  }
  func.func @f() {
    call @k() : () -> ()
    gpu.launch_func @inner::«use»@k
  }
})");
}

TEST_CASE("a global is a symbol, and a store to it is a use") {
  check(R"(module {
  func.func @f() {
    x.global_reset «use»@"a b"
    %0 = memref.get_global «use»@"a b" : memref<4xi32>
  }
  memref.global "private" constant «def»@"a b" : memref<4xi32> = dense<[1, 2, 4, 8]>
})");
}

TEST_CASE("the generic form names its symbols in an attribute") {
  check(R"("builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = «def»"f"}> ({
    "func.call"() <{callee = «use»@f}> : () -> ()
  }) : () -> ()
}) : () -> ())");
  check(R"("builtin.module"() ({
  "«def»func.func"() ({
    "func.call"() {callee = «use»@f} : () -> ()
  }) {function_type = () -> (), sym_name = "f"} : () -> ()
}) : () -> ())");
}

TEST_CASE("aliases are defined above or below, and inside types") {
  check(
      "#loc1 = loc(callsite(«use»#loc at «use»#loc))\nmodule {\n} loc(«use»#loc)\n«def»#loc = "
      "loc(\"a.py\":1:2)");
  check("«def»!t = !llvm.struct<(i32)>\nfunc.func private @f(memref<4x«use»!t>, !t.other, !t<1>) -> «use»!t");
}

TEST_CASE("strings, dialect attributes and resources name nothing") {
  check(R"(func.func @f(«def»%a: f32) {
  x.y «use»%a {text = "%a { \" ^b", set = affine_set<(d0) : (d0 - 1 >= 0)>, odd = !x.t<{%a}>}
  %0 = x.z {
    key = 1
  } ins(«use»%a : tensor<?xf32>{«use»%a})
  scf.if «use»%a { x.y «use»%a } else { x.y «use»%a }
}
{-#
  dialect_resources: { builtin: { blob: "0x04" } }
#-})");
}

TEST_CASE("a function's dump may call what it does not hold, but a module's may not") {
  const Fixture fixture(R"(//- a.log
// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  call @elsewhere() : () -> ()
}

// -----// IR Dump After Inliner (inline) //----- //
module {
  func.func @f() {
    call «missing»@elsewhere() : () -> ()
  }
}
)");
  CHECK(placesOf(ask("check", Value::map({{"path", fixture.path("a.log")}}))["unresolved"]) ==
        fixture.places("missing"));
}

}  // namespace
}  // namespace irnav::testing
