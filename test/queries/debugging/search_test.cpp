#include "helpers.h"

namespace irnav::testing {
namespace {

Value found(std::string_view key, const Value& value) {
  return ask("find", at(lenetKernels()).set(key, value));
}

}  // namespace

TEST_CASE("find by source gives the forward and backward nodes of an expression") {
  for (const char* place :
       {"train.py:23:33", "train.py:23:42", "lenet/train.py:23:36", "/elsewhere/train.py:23:36"}) {
    CAPTURE(place);
    CHECK(linesOf(found("source", place)) == Lines{91, 1692, 1982});
  }
  const Value line = found("source", "train.py:23");
  CHECK(has(textsOf(line, "op"), "MaxPool"));
  CHECK_FALSE(itemAtLine(line, 91).has("backward"));
  CHECK(itemAtLine(line, 1692)["backward"].flag());
  CHECK(found("source", "rain.py:23").size() == 0);
  CHECK(found("source", "other/train.py:23").size() == 0);
  CHECK(found("source", "train.py:2").size() == 0);
}

TEST_CASE("find by source reaches an expression from its later lines, but not a function from its comments") {
  const Fixture fixture(R"(# IR entry: @main
subgraph @main() {
  «call»%0(a) = Sin(I64(1))
      # In file /x/net.py:1~9, 4~8/    def construct(self):/
      # In file /x/net.py:3~5, 12~9/        y = sin(/
  %1(b) = Cos(%0)
      # In file /x/net.py:1~9, 4~8/    def construct(self):/
}
)");
  CHECK(placesOf(ask("find", at(fixture.path()).set("source", "net.py:4"))) == fixture.places("call"));
  CHECK(ask("find", at(fixture.path()).set("source", "net.py:7")).size() == 0);
}

TEST_CASE("find takes names as people paste them") {
  for (const char* op : {"Conv2d", "nn.Conv2d", "ops.Conv2D()", "S-Prim-Conv2D", "S_Prim_Conv2D",
                         "Primitive[Conv2D]", "Conv2D-op1"}) {
    CAPTURE(op);
    CHECK(found("op", op) == found("op", "Conv2D"));
  }
  CHECK(found("op", "ops.bias_add").size() == 3);
  CHECK(contains(warningsOf("find", at(lenetKernels()).set("op", "Backprop")), "Conv2DBackpropFilter"));
  const std::string name = itemAtLine(found("op", "MatMul"), 207)["full_name"].string();
  std::string dashed;
  for (const char c : name) dashed += c == '/' ? "--" : std::string(1, c);
  CHECK(linesOf(found("name", dashed + "_output_0_shape_4_84.bin")) == Lines{207});
  CHECK(linesOf(found("name", "Launch kernel failed: " + name)) == Lines{207});
  CHECK(found("name", name + "1").size() == 0);
}

TEST_CASE("find shows the attribute that was asked about, and finds nodes that lack it") {
  Value convolutions = at(lenetKernels()).set("op", "Conv2D");
  const Value lacking = ask("find", Value(convolutions).set("without", "out_channel=16"));
  REQUIRE(lacking.size() == 1);
  CHECK(lacking.at(0)["attributes"] == Value::map({{"out_channel", "I64(6)"}}));
  CHECK(ask("find", Value(convolutions).set("without", "out_channel")).size() == 0);
  CHECK(ask("find", Value(convolutions).set("without", "in_strategy")).size() == 2);
  CHECK(contains(askForText("find", convolutions.set("attribute", "out_channel")), "out_channel: I64(16)"));
}

TEST_CASE("find by operator, scope, attribute, shape and kernel name") {
  CHECK(found("op", "Conv2D").size() == 2);
  CHECK(found("op", "conv2d").size() == 2);
  CHECK(found("op", "Conv2D*").size() == 5);
  CHECK(found("op", "Conv2D,MaxPool").size() == 4);
  CHECK(found("op", "PrimFunc_MatMul") == found("op", "MatMul"));
  CHECK(found("op", "Batch_MatMul").size() == 0);
  CHECK(linesOf(ask("find", at(lenetKernels()).set("op", "MatMul").set("scope", "fc2-Dense"))).at(0) == 207);
  CHECK(linesOf(ask("find", at(lenetKernels()).set("op", "Conv2D").set("attribute", "out_channel=16"))) ==
        Lines{91});
  CHECK(found("attribute", "out_channel: 1").size() == 0);
  CHECK(textsOf(found("attribute", "unique_id=24025"), "name") == Words{"%4"});
  CHECK(has(textsOf(found("shape", Value::list({84, 120})), "name"), "%para4_fc2.weight"));
  for (const char* name :
       {"Default/network-WithLossCell/_backbone-LeNet/conv2-Conv2d/Conv2D-op0",
        "Default_network-WithLossCell__backbone-LeNet_conv2-Conv2d_Conv2D-op0", "conv2-Conv2d/Conv2D-op0",
        "Conv2D.Default_network-WithLossCell__backbone-LeNet_conv2-Conv2d_Conv2D-op0.0.0.1.output.0.npy"}) {
    CAPTURE(name);
    CHECK(linesOf(found("name", name)) == Lines{91});
    CHECK(linesOf(found("scope", name)) == Lines{91});
  }
}

TEST_CASE("find searches all stages in order, and says when the list is cut") {
  Value query = at(example("parallel-matmul-weight/dump")).set("op", "MatMul");
  const Value all = ask("find", query);
  REQUIRE(all.size() > 10);
  CHECK(all.at(0)["stage"] == Value("type_inference"));
  CHECK(ask("find", at(all.at(3)["path"].string()).set("op", "MatMul").set("all_stages", true)).size() ==
        all.size());
  CHECK(ask("find", query.set("limit", 4)).at(3)["omitted"] == Value(all.size() - 4));
}

TEST_CASE("ops counts operators, by scope and by dialect") {
  const auto countOf = [](const std::string& path, std::string_view op, const Value& by = {}) {
    int64_t count = 0;
    const Value rows = ask("ops", at(path).set("by", by));
    for (const Value& row : rows.items())
      count += op.empty() || row["op"].string() == op ? row["count"].integer() : 0;
    return count;
  };
  CHECK(countOf(lenetKernels(), "") == 131);
  CHECK(countOf(lenetKernels(), "", "scope") == 131);
  CHECK(countOf(lenetKernels(), "ApplyMomentum") == 8);
  CHECK(countOf(example("precision-b/dump/graph_build_0_0094.ir"), "Cast") -
            countOf(example("precision-a/dump/graph_build_0_0094.ir"), "Cast") ==
        18);
  const Fixture lowered(
      "func.func @f(%x: i32) -> i32 {\n  %0 = arith.addi %x, %x : i32\n  %1 = arith.muli %0, %x : i32\n"
      "  %2 = llvm.add %1, %x : i32\n  func.return %2 : i32\n}\n");
  const Value dialects = ask("ops", at(lowered.path("00_stage_0000.ir")).set("by", "dialect"));
  CHECK(textsOf(dialects, "dialect") == Words{"arith", "func", "llvm"});
  CHECK(dialects.at(0)["count"] == Value(2));
  CHECK(contains(errorOf("ops", at(lenetKernels()).set("by", "colour")), "op, scope, source or dialect"));
}

TEST_CASE("scopes gives each Cell its nodes and weights") {
  const Value rows = ask("scopes", at(lenetKernels()));
  const auto dense =
      std::ranges::find(rows.items(), Value("Default/network-WithLossCell/_backbone-LeNet/fc2-Dense"),
                        [](const Value& row) { return row["scope"]; });
  REQUIRE(dense != rows.items().end());
  CHECK((*dense)["nodes"] == Value(4));
  CHECK(textsOf((*dense)["weights"], "label") == Words{"fc2.bias", "fc2.weight"});
  const Value top = ask("scopes", at(lenetKernels()).set("depth", 1));
  CHECK(textsOf(top, "name") == Words{"Default", "Gradients"});
  CHECK(has(textsOf(top.at(0)["weights"], "label"), "fc2.weight"));
}

TEST_CASE("a folded picture gives a recomputed Cell its own box") {
  std::string text = "# IR entry: @main\n%para1_x: <Tensor[Float32], (2)>\nsubgraph @main() {\n";
  std::string input = "%para1_x";
  for (int node = 0; node < 8; ++node) {
    text += "  %" + std::to_string(node) + "(x) = Neg(" + input + ")\n      # Scope: (";
    text += node < 7 ? "Default/net-Net/b1-Block)\n" : "recompute_Default/net-Net/b2-Block)\n";
    input = "%" + std::to_string(node);
  }
  const Fixture fixture(text + "}\n");
  const std::string picture =
      ask("graph", at(fixture.path("00_stage_0000.ir")).set("depth", 3))["text"].string();
  CHECK(contains(picture, "b1-Block\\n7 nodes"));
  CHECK(contains(picture, "b2-Block\\n1 node"));
}

TEST_CASE("ops says which function a stage counts") {
  const Fixture fixture(R"(//- passes.log
// -----// IR Dump After CSE (cse) //----- //
func.func @first() {
  return
}

// -----// IR Dump After CSE (cse) //----- //
func.func @second() {
  return
}
)");
  const Value arguments = at(fixture.path("passes.log")).set("by", "dialect");
  CHECK(textsOf(ask("ops", arguments), "part") == Words{"@first", "@second"});
  CHECK(contains(askForText("ops", arguments), "@second"));
}

}  // namespace irnav::testing
