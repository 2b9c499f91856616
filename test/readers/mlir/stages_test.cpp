// What differs between two dumps, and where stepping goes.
#include "testing/testing.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kProgram = R"(module {
  memref.global @table : memref<2xi32> = dense<[1, 2]>
  func.func private @a(i32)
  func.func private @b()
  func.func @f(%arg0: i1) -> i1 {
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:
    x.first %arg0
    return %arg0 : i1
  ^bb2:
    call @b() : () -> ()
    affine.for %arg1 = 0 to 32 {
      x.second %arg1
    }
    return %arg0 : i1
  }
}
)";

std::string diffAfter(const std::vector<std::pair<std::string_view, std::string_view>>& edits) {
  std::string edited(kProgram);
  for (const auto& [from, to] : edits) edited.replace(edited.find(from), from.size(), to);
  const TempFolder folder;
  return askForText("diff", Value::map({{"from", folder.write("1_a.mlir", kProgram)},
                                        {"to", folder.write("2_b.mlir", edited)}}));
}

TEST_CASE("branch targets, signatures and the attributes of functions count as changes") {
  const auto [from, to, change] = GENERATE(table<std::string, std::string, std::string>({
      {"^bb1, ^bb2", "^bb2, ^bb1", "leads to ^bb1 → ^bb2"},
      {"module {", "module attributes {x.layout = 1} {", "+x.layout: 1"},
      {"-> i1 {", "-> i1 attributes {x.export} {", "+x.export: unit"},
      {"func.func @f", "func.func private @f", "private"},
      {"%arg0: i1)", "%arg0: i1 {x.noundef})", "+x.noundef: unit"},
      {"-> i1 {", "-> (i1 {x.noundef}) {", "x.noundef"},
      {"[1, 2]", "[1, 3]", "dense<[1, 3]>"},
      {"@a(i32)", "@a(i64)", "inputs (i32) → (i64)"},
  }));
  const std::string text = diffAfter({{from, to}});
  CAPTURE(text);
  CHECK(text.starts_with("~1 "));
  CHECK(contains(text, change));
}

TEST_CASE("a function is found by its attribute") {
  const Fixture fixture("//- a.mlir\nfunc.func «found»@f() attributes {x.export} {\n  return\n}\n");
  CHECK(placesOf(ask("find", Value::map({{"path", fixture.path("a.mlir")}, {"attribute", "x.export"}}))) ==
        fixture.places("found"));
}

TEST_CASE("an operation is followed into the right one of two functions of one name") {
  const Fixture fixture(R"(//- builtin_module_m/0_outline.mlir
// -----// IR Dump After Outline (outline) //----- //
module @m {
  gpu.module @a {
    gpu.func @k(%arg0: f32) {
      %0 = math.sin %arg0 : f32
      x.use %0
    }
  }
  gpu.module @b {
    gpu.func @k(%arg0: f32) {
      %0 = math.exp %arg0 : f32
      «whole»x.use %0
      x.dead
    }
  }
}
//- builtin_module_m/gpu_module_a/gpu_func_k/0_0_0_dce.mlir
// -----// IR Dump After DCE (dce) //----- //
gpu.func @k(%arg0: f32) {
  %0 = math.sin %arg0 : f32
  x.use %0
}
//- builtin_module_m/gpu_module_b/gpu_func_k/0_0_0_dce.mlir
// -----// IR Dump After DCE (dce) //----- //
gpu.func @k(%arg0: f32) {
  %0 = math.exp %arg0 : f32
  «part»x.use %0
}
)");
  const Value next = ask("next_stage", fixture.at("whole"));
  REQUIRE(next.size() == 1);
  CHECK(next.at(0)["path"] == fixture.at("part")["path"]);
  CHECK(placesOf(ask("previous_stage", fixture.at("part"))) == fixture.places("whole"));
}

TEST_CASE("renumbered blocks are no change") {
  CHECK(trim(diffAfter({{"^bb1, ^bb2", "^bb8, ^bb1"}, {"^bb1:", "^bb8:"}, {"^bb2:", "^bb1:"}})) ==
        "no difference");
}

TEST_CASE("an operation is found again after a dump that was cut short") {
  const std::string banner = "// -----// IR Dump After P (p) //----- //\n";
  const std::string cut = GENERATE("", "module {\n  func.func @f() {\n");
  const Fixture fixture("//- 0_p.mlir\n" + banner +
                        "module {\n  func.func @f() {\n    «from»%0 = x.y : i1\n  }\n}\n" + "//- 1_p.mlir\n" +
                        banner + cut + "//- 2_p.mlir\n" + banner +
                        "module {\n  func.func @f() {\n    x.new\n    «to»%0 = x.y : i1\n  }\n}\n");
  CHECK(placesOf(ask("next_stage", fixture.at("from"))) == fixture.places("to"));
  CHECK(contains(warningsOf("next_stage", fixture.at("from")), "cut short"));
}

}  // namespace
}  // namespace irnav::testing
