// MLIR with locations: one operation becomes several, and others may share its location.
#include "queries/stages/stage_testing.h"

namespace irnav::testing {
namespace {

Fixture lowering(const std::string& before, const std::string& after) {
  const std::string head = "func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32, %i: index) {";
  return Fixture("//- 1_before.mlir\n" + head + before + "\n}\n//- 2_after.mlir\n" + head + after + "\n}\n");
}

void expectFirst(const Fixture& pass, const std::string& from, std::string_view file, const std::string& to) {
  const Value matches = ask("follow", pass.at(from).set("to", pass.path(file)));
  INFO(from << ": " << toJson(matches));
  CHECK(matches.at(0)["line"] == pass.at(to)["line"]);
  CHECK(matches.at(0)["relation"] == "replaced");
}

}  // namespace

TEST_CASE("operations with one location each lead to the work in their own loop nest") {
  const Fixture pass = lowering(R"(
  «fill»lin.fill ins(%x : f32) outs(%a : memref<4xf32>) loc("m":2:8)
  «copy»lin.generic ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    lin.yield %in : f32 loc("m":2:8)
  } loc("m":2:8)
  return loc("m":3:1))",
                                R"(
  «loop»affine.for %j = 0 to 4 {
    «fill2»affine.store %x, %a[%j] : memref<4xf32> loc("m":2:8)
  } loc("m":2:8)
  affine.for %j = 0 to 4 {
    «load»%0 = affine.load %a[%j] : memref<4xf32> loc("m":2:8)
    «copy2»affine.store %0, %b[%j] : memref<4xf32> loc("m":2:8)
  } loc("m":2:8)
  return loc("m":3:1))");
  expectFirst(pass, "fill", "2_after.mlir", "fill2");
  expectFirst(pass, "copy", "2_after.mlir", "copy2");
  expectFirst(pass, "loop", "1_before.mlir", "fill");
  expectFirst(pass, "load", "1_before.mlir", "copy");
}

TEST_CASE("the operation with the effect comes before its helpers") {
  const Fixture pass = lowering(R"(
  «store»memref.store %x, %a[%i] : memref<4xf32> loc("m":2:8)
  return loc("m":3:1))",
                                R"(
  «helper»%0 = low.base %a : !low.ptr loc("m":2:8)
  %1 = low.offset %0, %i : !low.ptr loc("m":2:8)
  «store2»low.write %x, %1 : f32, !low.ptr loc("m":2:8)
  return loc("m":3:1))");
  expectFirst(pass, "store", "2_after.mlir", "store2");
  expectFirst(pass, "helper", "1_before.mlir", "store");
}

TEST_CASE("the operation whose result takes the place comes before its helpers") {
  const Fixture pass = lowering(R"(
  «argmax»%0 = high.argmax %a : tensor<1xi32> loc("m":2:8)
  test.use %0 : tensor<1xi32> loc("m":3:1))",
                                R"(
  %0 = tensor.empty() : tensor<1xi32> loc("m":2:8)
  «reduce»%1:2 = low.reduce %a, %0 : tensor<1xi32>, tensor<1xf32> loc("m":2:8)
  low.release %0 : tensor<1xi32> loc("m":2:8)
  test.use %1#0 : tensor<1xi32> loc("m":3:1))");
  expectFirst(pass, "argmax", "2_after.mlir", "reduce");
}

TEST_CASE("an operation whose body was outlined leads to what stays in its place") {
  const Fixture pass = lowering(R"(
  «launch»dev.launch %i {
    dev.work %a, %x : memref<4xf32>, f32 loc("m":4:1)
    dev.terminator loc("m":2:8)
  } loc("m":2:8)
  return loc("m":3:1))",
                                R"(
  «launch2»dev.launch_func %i, %a, %x loc("m":2:8)
  return loc("m":3:1)
}
func.func @kernel(%a: memref<4xf32>, %x: f32) {
  %0 = dev.block_id : index loc("m":2:8)
  dev.work %a, %x : memref<4xf32>, f32 loc("m":4:1)
  dev.return loc("m":2:8))");
  expectFirst(pass, "launch", "2_after.mlir", "launch2");
}

TEST_CASE("what is in a loop is known by that loop's bounds when an outer one goes") {
  const std::string constants = R"(
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index)";
  const Fixture pass = lowering(constants + R"(
  scf.for %j = %c0 to %c1 step %c1 {
    %0 = arith.addi %j, %c1 : index
    scf.for %k = %c0 to %c8 step %c1 {
      «from»%1 = arith.addi %k, %c1 : index
      scf.for %l = %c0 to %c8 step %c1 {
        %2 = arith.addi %l, %c1 : index
        test.use %0, %1, %2
      }
    }
  })",
                                constants + R"(
  scf.for %j = %c0 to %c8 step %c1 {
    «to»%0 = arith.addi %j, %c1 : index
    scf.for %k = %c0 to %c8 step %c1 {
      %1 = arith.addi %k, %c1 : index
      test.use %c1, %0, %1
    }
  })");
  CHECK(placesOf(ask("follow", pass.at("from").set("to", pass.path("2_after.mlir")))) == pass.places("to"));
}

}  // namespace irnav::testing
