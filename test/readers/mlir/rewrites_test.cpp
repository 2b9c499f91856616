// Following through passes that rewrite whole regions, without locations to go by.
#include <fmt/format.h>

#include "testing/testing.h"

namespace irnav::testing {
namespace {

Value followed(const Fixture& fixture, const std::string& marker, std::string_view file) {
  Value arguments = fixture.at(marker);
  arguments.set("to", fixture.path(file));
  return ask("follow", arguments);
}

std::string firstFollowed(const Fixture& fixture, const std::string& marker, std::string_view file) {
  return placesOf(followed(fixture, marker, file)).at(0);
}

TEST_CASE("a pass that replaces every operation leaves each with the one that does its work") {
  const Fixture fixture(R"(//- 1_a.mlir
func.func @f(%x: tensor<8x8xf32>, %v: tensor<8x8xf32>, %w: tensor<8x8xf32>) -> tensor<8x8xf32> {
  «first»%0 = hlo.dot_general %x, %v : tensor<8x8xf32>
  «tanh»%1 = hlo.tanh %0 : tensor<8x8xf32>
  «second»%2 = hlo.dot_general %1, %w : tensor<8x8xf32>
  return %2 : tensor<8x8xf32>
}
//- 2_b.mlir
func.func @f(%x: tensor<8x8xf32>, %v: tensor<8x8xf32>, %w: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.empty() : tensor<8x8xf32>
  «fill»%1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<8x8xf32>) -> tensor<8x8xf32>
  «first matmul»%2 = linalg.matmul ins(%x, %v : tensor<8x8xf32>, tensor<8x8xf32>) outs(%1 : tensor<8x8xf32>) -> tensor<8x8xf32>
  «generic»%3 = linalg.generic ins(%2 : tensor<8x8xf32>) outs(%0 : tensor<8x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = math.tanh %in : f32
    linalg.yield %6 : f32
  } -> tensor<8x8xf32>
  %4 = linalg.fill ins(%zero : f32) outs(%0 : tensor<8x8xf32>) -> tensor<8x8xf32>
  «second matmul»%5 = linalg.matmul ins(%3, %w : tensor<8x8xf32>, tensor<8x8xf32>) outs(%4 : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %5 : tensor<8x8xf32>
}
)");
  CHECK(placesOf(followed(fixture, "first", "2_b.mlir")) ==
        std::vector{fixture.places("first matmul")[0], fixture.places("fill")[0]});
  CHECK(firstFollowed(fixture, "tanh", "2_b.mlir") == fixture.places("generic")[0]);
  CHECK(firstFollowed(fixture, "second", "2_b.mlir") == fixture.places("second matmul")[0]);
  CHECK(firstFollowed(fixture, "fill", "1_a.mlir") == fixture.places("first")[0]);
  CHECK(firstFollowed(fixture, "second matmul", "1_a.mlir") == fixture.places("second")[0]);
}

TEST_CASE("operations that are raised to one all lead to it") {
  const Fixture fixture(R"(//- 1_a.mlir
func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {
  «exp»%0 = hlo.exp %x : tensor<8xf32>
  %1 = hlo.sum %0 : tensor<1xf32>
  %2 = hlo.divide %0, %1 : tensor<8xf32>
  return %2 : tensor<8xf32>
}
//- 2_b.mlir
func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {
  «softmax»%0 = linalg.softmax %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}
)");
  CHECK(firstFollowed(fixture, "exp", "2_b.mlir") == fixture.places("softmax")[0]);
  CHECK(followed(fixture, "softmax", "1_a.mlir").size() == 3);
}

TEST_CASE("an operation without a result is known by its buffers, and one that is dropped is gone") {
  const Fixture fixture(R"(//- 1_a.mlir
func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32>) {
  «hint»hint.align %c : memref<4xf32>
  «copy»memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  return
}
//- 2_b.mlir
func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32>) {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %b : memref<4xf32> to memref<?xf32>
  «call»call @move(%0, %1) : (memref<?xf32>, memref<?xf32>) -> ()
  return
}
)");
  CHECK(firstFollowed(fixture, "copy", "2_b.mlir") == fixture.places("call")[0]);
  CHECK(followed(fixture, "hint", "2_b.mlir").at(0)["relation"] == "gone");
}

TEST_CASE("the live copy comes first, and an operation is not gone while any copy lives") {
  const auto stage = [](std::string_view name, std::string_view body) {
    return fmt::format("//- {}.mlir\nfunc.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {{\n{}  return\n}}\n",
                       name, body);
  };
  const Fixture fixture(
      stage("1_a", "  «dot»%0 = tt.dot %a, %b : tensor<4xf32>\n  x.use %0\n") +
      stage("2_b",
            "  «dead»%0 = tt.dot %a, %b : tensor<4xf32>\n  %1 = x.prefetch %b : tensor<4xf32>\n"
            "  «live»%2 = tt.dot %a, %1 : tensor<4xf32>\n  x.use %2\n") +
      stage("3_c",
            "  %0 = tt.dot %a, %b : tensor<4xf32>\n  x.keep %0\n  %1 = x.prefetch %b : tensor<4xf32>\n"
            "  %2 = tt.dot %a, %1 : tensor<4xf32>\n  x.use %2\n") +
      stage("4_d", "  «last»%0 = tt.dot %a, %b : tensor<4xf32>\n  x.keep %0\n"));
  CHECK(placesOf(followed(fixture, "dot", "2_b.mlir")) ==
        std::vector{fixture.places("live")[0], fixture.places("dead")[0]});
  CHECK(placesOf(ask("history", fixture.at("dot"))).back() == fixture.places("last")[0]);
}

TEST_CASE("equal layers are outlined in order, and merged when their functions are") {
  const auto function = [](std::string_view name, std::string_view marker) {
    return fmt::format(
        "  func.func @{}(%a: tensor<4xf32>) {{\n    «{}»%0 = linalg.matmul %a, %a : tensor<4xf32>\n"
        "    return %0 : tensor<4xf32>\n  }}\n",
        name, marker);
  };
  const auto launches = [](std::string_view second) {
    return fmt::format(
        "  func.func @main(%x: tensor<4xf32>) {{\n    %0 = x.launch @one(%x) : tensor<4xf32>\n"
        "    %1 = x.launch @{}(%0) : tensor<4xf32>\n    return %1 : tensor<4xf32>\n  }}\n}}\n",
        second);
  };
  const Fixture fixture(
      "//- 1_a.mlir\nmodule {\n  func.func @main(%x: tensor<4xf32>) {\n    %0 = linalg.matmul %x, %x : "
      "tensor<4xf32>\n"
      "    «second»%1 = linalg.matmul %0, %0 : tensor<4xf32>\n    return %1 : tensor<4xf32>\n  }\n}\n"
      "//- 2_b.mlir\nmodule {\n" +
      function("one", "first outlined") + function("two", "second outlined") + launches("two") +
      "//- 3_c.mlir\nmodule {\n" + function("one", "shared") + launches("one"));
  CHECK(firstFollowed(fixture, "second", "2_b.mlir") == fixture.places("second outlined")[0]);
  CHECK(firstFollowed(fixture, "second", "3_c.mlir") == fixture.places("shared")[0]);
}

TEST_CASE("a matrix product is followed through a whole IREE compile, in its own dispatch") {
  const std::string log = example("iree-mlp/passes.log");
  const Value products = ask("find", Value::map({{"path", log + ":1"}, {"op", "stablehlo.dot_general"}}));
  REQUIRE(products.size() == 2);
  const size_t dispatch = GENERATE(0, 1);
  const Value history = ask("history", position(log, linesOf(products)[dispatch]));
  std::vector<std::string> operators;
  for (size_t at = 0; at < history.size(); ++at) {
    const Value& row = history.at(at);
    CHECK(!contains(toJson(row["graph"]), fmt::format("dispatch_{}", 1 - dispatch)));
    if (row["relation"] == "replaced") operators.push_back(toJson(row["op"]));
  }
  CHECK(operators == std::vector<std::string>{R"("stablehlo.dot")", R"("linalg.matmul")",
                                              R"("vector.contract")", R"("vector.fma")",
                                              R"("llvm.intr.fmuladd")"});
  const Value back = ask("history", position(log, linesOf(history)[history.size() - 2]));
  CHECK(linesOf(back)[0] == linesOf(products)[dispatch]);
}

}  // namespace
}  // namespace irnav::testing
