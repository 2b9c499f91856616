#include "helpers.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kAscend = R"(# IR entry: @kernel_graph0
%para1_w: <Ref[Tensor[Float32]], (8, 3, 3, 3)>  :  <Float32xDefaultFormat[const vector]{8, 3, 3, 3}>  :  IsWeight: true
subgraph @kernel_graph0() {
  «cast»%0(a) = Cast(%para1_w, I64(42))
      : (<Ref[Tensor[Float32]], (8, 3, 3, 3)>, <Int64, NoShape>) -> (<Tensor[Float16], (8, 3, 3, 3)>)
      : (<Float32xDefaultFormat[const vector]{8, 3, 3, 3}>, <Int64xDefaultFormat[const vector]{}>) -> (<Float16xDefaultFormat[const vector]{8, 3, 3, 3}>)
  «layout»%1(b) = TransData(%0)
      : (<Tensor[Float16], (8, 3, 3, 3)>) -> (<Tensor[Float16], (8, 3, 3, 3)>)
      : (<Float16xDefaultFormat[const vector]{8, 3, 3, 3}>) -> (<Float16xFracZ[const vector]{9, 1, 16, 16}>)
  «last»%2(c) = MatMul(%1)
      : (<Tensor[Float16], (8, 3, 3, 3)>) -> (<Tensor[Float16], (-1, 8)>)
      : (<Float16xFracZ[const vector]{9, 1, 16, 16}>) -> (<Float16xFRACTAL_NZ[const vector]{1, -1, 16, 16}>)
  «unranked»%3(d) = Squeeze(%2)
      : (<Tensor[Float16], (-1, 8)>) -> (<Tensor[Float16], (-2)>)
}
)";

constexpr std::string_view kFromElsewhere = R"(# IR entry: @main
subgraph @main() {
  «node»%0(a) = Sin(I64(1))
      # In file /far/project/src/net.py:2, 4~10/y = sin(x)/
      # In file /far/lib/site-packages/mindspore/ops/math.py:7, 4~10/    return sin_(x)/
}
)";

}  // namespace

TEST_CASE("describe gives operands, attributes and frames") {
  const Value node = ask("describe", position(lenetKernels(), 92));
  CHECK(node["line"] == Value(91));
  CHECK(node["op"] == Value("Conv2D"));
  CHECK(shapeText(node["shape"]) == "(4, 16, 10, 10)");
  CHECK(textsOf(node["operands"], "op") == Words{"MaxPool", "Load"});
  CHECK(shapeText(node["operands"].at(1)["shape"]) == "(16, 6, 5, 5)");
  CHECK(node["attributes"]["kernel_size"] == Value("(5, 5)"));
  CHECK(node["format"] == Value("DefaultFormat"));
  CHECK(fileAndLine(node["source"]) == "train.py:23");
  CHECK(fileAndLine(node["frames"].at(0)) == "conv.py:373");
  CHECK(ask("describe", position(lenetKernels(), 1)) == Value::list());
}

TEST_CASE("describe links gradient and forward nodes by id, whatever their scope says") {
  CHECK(linesOf(ask("describe", position(lenetKernels(), 207))["gradients"]) == Lines{1579, 1885});
  CHECK(linesOf(ask("describe", position(lenetKernels(), 1885))["forward"]) == Lines{207});
}

TEST_CASE("each use of a Cell has its own line, and so has its gradient") {
  const auto sourceLines = [](std::string_view op) {
    Lines lines;
    const Value nodes = ask("find", at(lenetKernels()).set("op", op));
    for (const Value& node : nodes.items()) {
      CHECK_FALSE(node["source"]["shared"].flag());
      CHECK(node["cell"] == Value("relu"));
      lines.push_back(static_cast<int>(node["source"]["line"].integer()));
    }
    return lines;
  };
  CHECK(sourceLines("ReLU") == Lines{22, 23, 25, 26});
  CHECK(sourceLines("ReluGrad") == Lines{26, 25, 23, 22});
}

TEST_CASE("describe puts each strategy beside its operand") {
  const Value operands = ask(
      "describe", position(example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir"), 56))["operands"];
  CHECK(textsOf(operands, "strategy") == Words{"(2, 1)", "(1, 4)", "", ""});
}

TEST_CASE("describe says when the kernel computes in another type") {
  const std::string text =
      askForText("describe", position(example("precision-b/dump/graph_build_0_0094.ir"), 235));
  CHECK(contains(text, "The kernel's type for the result is Float32, although the graph says Float16."));
}

TEST_CASE("device formats, type constants and unknown sizes are spelt out") {
  const Fixture fixture(kAscend);
  CHECK(ask("describe", fixture.at("cast"))["operands"].at(1)["meaning"] == Value("Float16"));
  CHECK(contains(askForText("describe", fixture.at("layout")),
                 "Float16 (8, 3, 3, 3)  on device FracZ (9, 1, 16, 16)"));
  const std::string last = askForText("describe", fixture.at("last"));
  for (const char* note : {"FracZ is", "FRACTAL_NZ is", "-1 is an unknown size"}) CHECK(contains(last, note));
  CHECK(contains(askForText("describe", fixture.at("unranked")), "(-2) is an unknown rank"));

  const Value steps = ask("trace", fixture.at("last"));
  CHECK(steps.at(0)["changes"] == Value::list({"format"}));
  CHECK(steps.at(1)["changes"] == Value::list({"type"}));
  const Value tiled = ask("find", at(fixture.path()).set("format", "FracZ"));
  CHECK(placesOf(tiled) == fixture.places("layout"));
  CHECK(tiled.at(0)["chain"] == Value::list({"%0 Cast", "%1 TransData"}));
}

TEST_CASE("source finds a file near the dump or by a mapping, and otherwise quotes the dump") {
  const Fixture fixture(kFromElsewhere);
  fixture.write("math.py", "a file of the user's with a library file's name\n");
  Value frames = ask("source", fixture.at("node"));
  REQUIRE(textsOf(frames, "text") == Words{"return sin_(x)", "y = sin(x)"});
  CHECK_FALSE(frames.at(0)["user"].flag());
  CHECK_FALSE(frames.at(0)["found"].flag());
  CHECK(frames.at(1)["user"].flag());
  CHECK(frames.at(1)["path"] == Value("/far/project/src/net.py"));

  fixture.write("net.py", "another file\nof that name\n");
  const std::string near = fixture.write("src/net.py", "x = 1\ny = sin(x)\n");
  CHECK(ask("source", fixture.at("node")).at(1)["path"] == Value(near));

  const TempFolder checkout;
  const std::string mapped = checkout.write("src/net.py", "# moved\nx = 1\ny = sin(x)\n");
  frames = ask("source", fixture.at("node").set("map", "/far/project=" + checkout.path()));
  CHECK(frames.at(1)["path"] == Value(mapped));
  CHECK(frames.at(1)["line"] == Value(3));
  CHECK(frames.at(1)["dump_line"] == Value(2));
  CHECK(frames.at(1)["edited"].flag());
  CHECK(contains(errorOf("source", fixture.at("node").set("map", "/far")), "THERE=HERE"));
}

TEST_CASE("a picture shows shapes on arrows, and folds a stage by Cell") {
  const std::string near = ask("graph", position(lenetKernels(), 207).set("radius", 1))["text"].string();
  for (const char* part : {"%15 = MatMul", "%13 = ReLU", "%para4_fc2.weight", "%17 = BiasAdd", "(84, 120)"}) {
    CHECK(contains(near, part));
  }
  CHECK_FALSE(contains(near, "= Load"));
  const Value whole = ask("graph", at(lenetKernels()));
  CHECK(whole["folded"].flag());
  CHECK(contains(whole["text"].string(), "fc2-Dense"));
  CHECK(contains(whole["text"].string(), "backward pass"));
  CHECK(contains(ask("graph", at(lenetKernels()).set("all", true).set("depth", 9))["text"].string(),
                 "Grad_MatMul"));
  CHECK_FALSE(ask("graph", at(lenetKernels()).set("subgraph", ""))["folded"].flag());
  CHECK(contains(errorOf("graph", at(lenetKernels()).set("subgraph", "absent")), "no graph named 'absent'"));
  CHECK(contains(errorOf("graph", at(lenetKernels()).set("format", "png")), "dot or svg"));
}

TEST_CASE("a picture colours a diff") {
  const std::string a = example("precision-a/dump/graph_build_0_0094.ir");
  const std::string b = example("precision-b/dump/graph_build_0_0094.ir");
  const auto count = [](const Value& picture, std::string_view part) {
    return std::ranges::count_if(split(picture["text"].string(), '\n'),
                                 [&](auto line) { return contains(line, part); });
  };
  CHECK(count(ask("graph", at(b).set("diff", a)), "#b7ebc0") == 18);
  CHECK(count(ask("graph", at(a).set("diff", b)), "18 removed") == 1);
  CHECK(count(ask("graph", at(a).set("diff", b)), "#ffc9c9") == 18);
}

TEST_CASE("names from a dump stay text in DOT and SVG") {
  const Fixture fixture(R"(# IR entry: @main
subgraph @main() {
  «node»%0(a) = Sin(I64(1))
      # Scope: (Default/"]; evil [URL="x \N <b>&lt;\)
}
)");
  CHECK(contains(ask("graph", fixture.at("node"))["text"].string(),
                 R"(\n\"]; evil [URL=\"x \\N <b>&amp;lt;\\",)"));
  const Value asSvg = fixture.at("node").set("format", "svg");
  if (contains(errorOf("graph", asSvg), "install graphviz")) {
    WARN("without Graphviz, SVG is not tested");
    return;
  }
  const std::string svg = ask("graph", asSvg)["text"].string();
  CHECK(contains(svg, R"(>&quot;]; evil [URL=&quot;x \N &lt;b&gt;&amp;lt;\</text>)"));
  CHECK_FALSE(contains(svg, "<a "));
}

TEST_CASE("frames come innermost first in every release", "[.corpus]") {
  for (const char* release : {"1.5", "1.10", "2.0", "2.5", "2.7"}) {
    CAPTURE(release);
    const Value nodes =
        ask("find", at(corpusRun(std::string("release-") + release + "/dump")).set("op", "Conv2D"));
    const auto built = std::ranges::find_if(
        nodes.items(), [](auto& node) { return contains(node["path"].string(), "graph_build"); });
    REQUIRE(built != nodes.items().end());
    const Value frames =
        ask("source", position((*built)["path"].string(), static_cast<int>((*built)["line"].integer())));
    CHECK(contains(frames.at(0)["path"].string(), "conv.py"));
    CHECK_FALSE(frames.at(0)["user"].flag());
    CHECK(std::ranges::any_of(frames.items(),
                              [](auto& frame) { return frame["user"].flag() && frame["found"].flag(); }));
  }
}

TEST_CASE("trace crosses a published Cast and TransData chain", "[.corpus]") {
  const TempFolder folder;
  const auto unnumbered = [&](const std::string& name) {
    const std::string numbered =
        readFile(publicSample("docs-ascend/2021-lenet-hwopt-d-end-" + name + ".numbered.txt"));
    std::string text;
    for (std::string_view line : split(numbered, '\n')) {
      line = trimLeft(line);
      line.remove_prefix(countDigits(line));
      if (line.starts_with(": ")) line.remove_prefix(1);
      line = trimLeft(line);
      if (!line.starts_with("%para")) text += line.starts_with('%') ? "  " : "      ";
      text.append(line).append("\n");
    }
    return folder.write(name + ".ir", text);
  };
  const Value steps = ask("trace", position(unnumbered("cast-transdata"), 19));
  CHECK(textsOf(steps, "name") == Words{"%19", "%18", "%para4_conv1.weight"});
  CHECK(steps.at(0)["format"] == Value("FracZ"));
  CHECK(steps.at(0)["was"] == Value::map({{"format", "DefaultFormat"}}));
  CHECK(steps.at(1)["was"] == Value::map({{"type", "Float32"}}));
  CHECK(shapeText(ask("describe", position(unnumbered("conv2d"), 2))["device_shape"]) ==
        "(32, 1, 28, 28, 16)");
  const std::string alexnet = publicSample("docs-ascend/2021-alexnet-trace-code-graph.excerpt.txt");
  CHECK(shapeText(ask("describe", position(alexnet, 1))["operands"].at(1)["device_shape"]) ==
        "(72, 12, 16, 16)");
}

TEST_CASE("describe spells out symbolic sizes", "[.corpus]") {
  const Value nodes = ask("find", at(corpusRun("dynamic-shape/dump")).set("shape", Value::list({-1, 16})));
  const auto node =
      std::ranges::find(nodes.items(), Value("validate"), [](const Value& each) { return each["stage"]; });
  REQUIRE(node != nodes.items().end());
  CHECK(contains(
      askForText("describe", position((*node)["path"].string(), static_cast<int>((*node)["line"].integer()))),
      "is a symbolic size: at least 2 and a multiple of 2."));
}

TEST_CASE("describe reads published Ascend excerpts", "[.corpus]") {
  const Value node =
      ask("describe", position(publicSample("docs-ascend/2022-alexnet-trace-code-graph.excerpt.txt"), 1));
  CHECK(shapeText(node["shape"]) == "(32, 384, 13, 13)");
  CHECK(node["format"] == Value("NC1HWC0"));
  CHECK(shapeText(node["device_shape"]) == "(32, 24, 13, 13, 16)");
  CHECK(textsOf(node["operands"], "format") == Words{"NC1HWC0", "FracZ"});
  CHECK(textsOf(node["operands"], "device_type") == Words{"Float16", "Float16"});
}

}  // namespace irnav::testing
