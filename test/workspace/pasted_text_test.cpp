// Text from a terminal, a launcher, a build server or a web page gives the clean file's answer, at positions
// that are right in the file as it is, or else a message that shows the cause.
#include <fmt/format.h>

#include <functional>

#include "testing/testing.h"

using namespace irnav;
using namespace irnav::testing;

namespace {

constexpr std::string_view kMindSporeStage = R"(# IR entry: @net_1
# Total subgraphs: 1
%para1_x: <Tensor[Float32], (2, 1)>

subgraph attr:
subgraph @net_1() {
  %0(x) = PrimFunc_ReLU(%para1_x)
      : (<Tensor[Float32], (2, 1)>) -> (<Tensor[Float32], (2, 1)>)
      # Scope: (Default/relu-ReLU)
      # In file /data/train.py:3, 4~11/    relu(x & m)/
  %1(y) = PrimFunc_MatMul(%0, %0) primitive_attrs: {mode: "fast"}
      : (<Tensor[Float32], (2, 1)>, <Tensor[Float32], (2, 1)>) -> (<Tensor[Float32], (2, 2)>)
      # Scope: (Default/fc-Dense)
  Return(%1)
      : (<Tensor[Float32], (2, 2)>)
}
)";

constexpr std::string_view kMlirPasses = R"(// -----// IR Dump After Canonicalizer (canonicalize) //----- //
module {
  func.func @f(%arg0: tensor<4xf32>) -> tensor<4xf32> {
    %0 = arith.addf %arg0, %arg0 : tensor<4xf32>
    %1 = arith.addf %arg0, %arg0 : tensor<4xf32>
    %2 = "acme.MatMul"(%0, %1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    return %2 : tensor<4xf32>
  }
}

// -----// IR Dump After CSE (cse) //----- //
module {
  func.func @f(%arg0: tensor<4xf32>) -> tensor<4xf32> {
    %0 = arith.addf %arg0, %arg0 : tensor<4xf32>
    %1 = "acme.MatMul"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    return %1 : tensor<4xf32>
  }
}
)";

constexpr std::string_view kPyptoGraph = R"({
    "entryhash": "1",
    "functions": [
        {
            "func_magicname": "f_2",
            "funcmagic": 2,
            "hash": "1",
            "operations": [
                {"ioperands": [1], "ooperands": [2], "opcode": "MatMul", "opmagic": 10000}
            ],
            "rawtensors": [{"datatype": 7, "rawmagic": 1, "rawshape": [4]}],
            "tensors": [
                {"magic": 1, "rawtensor": 1, "shape": [4]},
                {"magic": 2, "rawtensor": 1, "shape": [4]}
            ]
        }
    ]
}
)";

constexpr std::string_view kPrintedError = R"(Traceback (most recent call last):
  File "/data/train.py", line 9, in <module>
    net(x)
ValueError: For 'MatMul' the input dimensions must be equal.

----------------------------------------------------
- C++ Call Stack: (For framework developers)
----------------------------------------------------
mindspore/ops/infer/matmul.cc:54 InferShape2D
)";

constexpr std::string_view kNetTraceback = R"(
----------------------------------------------------
- The Traceback of Net Construct Code:
----------------------------------------------------
# 0 In file /data/net.py:4, 15~19
        return f(x)
               ^~~~

----------------------------------------------------
- The Function Call Stack: (For framework developers)
----------------------------------------------------
In file /data/net.py:7, 4~8/    g(x)/
)";

using Accident = std::function<std::string(std::string_view)>;

Accident eachLine(const std::function<std::string(std::string_view, size_t)>& change) {
  return [change](std::string_view text) {
    std::string changed;
    for (size_t number = 1; !text.empty(); ++number) changed += change(takeWholeLine(text), number);
    return changed;
  };
}

// The pattern is given the line's number.
Accident prefixing(const std::string& pattern) {
  return eachLine([pattern](std::string_view line, size_t number) {
    return fmt::format(fmt::runtime(pattern), number) + std::string(line);
  });
}

Accident replacing(const std::vector<std::pair<std::string, std::string>>& changes) {
  return [changes](std::string_view text) {
    std::string changed;
    while (!text.empty()) {
      const auto fitting =
          std::ranges::find_if(changes, [&](auto& each) { return consume(text, each.first); });
      changed += fitting != changes.end() ? fitting->second : std::string(1, text[0]);
      if (fitting == changes.end()) text.remove_prefix(1);
    }
    return changed;
  };
}

std::vector<std::pair<std::string, Accident>> readableAccidents() {
  const Accident escaping =
      replacing({{"<", "&lt;"}, {">", "&gt;"}, {"&", "&amp;"}, {"\"", "&quot;"}, {"'", "&#x27;"}});
  return {
      {"cat -n", prefixing("{:6}\t")},
      {"nl -n ln", prefixing("{:<6}\t")},
      {"grep -Hn", prefixing("dump/00_a.ir:{}:")},
      {"less -N", prefixing("{:7} ")},
      {"a build server", prefixing("2025-03-04T10:11:{0:02}.{0:07}Z ")},
      {"gh run view", prefixing("build (x64)\tRun tests\t10:11:{:02} ")},
      {"mpirun", prefixing("[1,0]<stderr>:")},
      {"torchrun", prefixing("[default0]:")},
      {"srun", prefixing(" 3: ")},
      {"kubectl", prefixing("[pod/train-7d9f8/main] ")},
      {"docker compose", prefixing("\x1B[36mweb_1  |\x1B[0m ")},
      {"pytest", prefixing("E       ")},
      {"mail", eachLine([](auto line, size_t) { return (line == "\n" ? ">" : "> ") + std::string(line); })},
      {"indentation", prefixing("    ")},
      {"a fence",
       [](auto text) { return fmt::format("Run\n```py\nf(x)\n```\nand get\n```\n{}```\nWhy?\n", text); }},
      {"grep --color", replacing({{"MatMul", "\x1B[01;31m\x1B[KMatMul\x1B[m\x1B[K"}})},
      {"script",
       [](auto text) { return "\x1B]0;me@h\x07\x1B[?2004l\r" + replacing({{"\n", "\r\n\x1B[0m"}})(text); }},
      {"cat -v", prefixing("^[[0m")},
      {"HTML", [=](auto text) { return "<pre><code class=\"x\">" + escaping(text) + "</code></pre>"; }},
      {"no-break spaces", replacing({{"  ", "\xC2\xA0 "}})},
      {"double spacing", replacing({{"\n", "\n\n"}})},
      {"Markdown escapes", replacing({{"_", "\\_"}, {"*", "\\*"}, {"<", "\\<"}, {"[", "\\["}, {"#", "\\#"}})},
      {"arrows", replacing({{"->", "→"}})},
      {"dashes", replacing({{"->", "–>"}, {"----", "——"}, {"--", "—"}})},
      {"typeset dashes", replacing({{"---", "—"}, {"--", "–"}})},
      {"no-break hyphens", replacing({{"-", "‑"}})},
      {"curled quotes", replacing({{"\"", "”"}, {"'", "’"}})},
      {"full-width punctuation", replacing({{":", "："}, {",", "，"}})},
      {"soft hyphens", replacing({{"MatMul", "Mat\xC2\xADMul"}})},
      {"cat -A", replacing({{"\n", "$\n"}})},
      {"a pane", [](auto text) { return prefixing("│ ")(replacing({{"\n", "   │\n"}})(text)); }},
      {"all at once",
       [=](auto text) { return prefixing("{:4} > ")(replacing({{"\n", "\n\n"}})(escaping(text))); }},
  };
}

Value atPath(const std::string& path) { return Value::map({{"path", path}}); }

std::vector<std::string> nodesIn(const std::string& path) {
  std::vector<std::string> nodes;
  const Value found = ask("find", atPath(path));
  for (size_t at = 0; at < found.size(); ++at) {
    std::string facts = toJson(found.at(at)["source"]["text"]);
    for (const char* key : {"name", "op", "type", "shape", "scope", "stage"})
      facts += toJson(found.at(at)[key]);
    nodes.push_back(facts);
  }
  return nodes;
}

std::string textAt(std::string_view text, const Value& location) {
  const std::string_view line = split(text, '\n').at(location["line"].integer() - 1);
  return std::string(line.substr(location["column"].integer() - 1, location["length"].integer()));
}

}  // namespace

TEST_CASE("a pasted dump gives the nodes of the clean one, without a warning") {
  const std::string_view clean = GENERATE(kMindSporeStage, kMlirPasses, kPyptoGraph);
  const TempFolder folder;
  const std::vector<std::string> expected = nodesIn(folder.write("clean/a.txt", clean));
  REQUIRE(contains(join(expected, ""), "MatMul"));
  for (const auto& [name, accident] : readableAccidents()) {
    CAPTURE(name, clean);
    const std::string path = folder.write(name + "/a.txt", accident(clean));
    CHECK(nodesIn(path) == expected);
    CHECK(warningsOf("find", atPath(path)).empty());
  }
}

TEST_CASE("positions are those of the file as it is, in both directions") {
  const std::string_view clean = GENERATE(kMindSporeStage, kMlirPasses);
  const TempFolder folder;
  auto accidents = readableAccidents();
  accidents.emplace_back("lost indentation", eachLine([](auto line, size_t) {
                           return std::string(line.substr(line.find_first_not_of(' ')));
                         }));
  for (const auto& [name, accident] : accidents) {
    CAPTURE(name, clean);
    const std::string text = accident(clean);
    const std::string path = folder.write(name + "/a.txt", text);
    const std::string_view above = std::string_view(text).substr(0, text.rfind("%0)"));
    const auto line = static_cast<int>(std::ranges::count(above, '\n') + 1);
    const Value use = position(path, line, static_cast<int>(above.size() - above.rfind('\n')));
    const Value definitions = ask("definition", use);
    REQUIRE(definitions.size() == 1);
    CHECK(textAt(text, definitions.at(0)) == "%0");
    const Value uses = ask("references", use);
    REQUIRE(uses.size() == 2);
    CHECK(uses.at(1)["line"] == use["line"]);
    CHECK(uses.at(1)["column"] == use["column"]);
  }
}

TEST_CASE("a pasted error log gives the clean one's message and line of code") {
  const TempFolder folder;
  for (const auto& [name, accident] : readableAccidents()) {
    CAPTURE(name);
    const std::string text = accident(kPrintedError);
    const Value failure = ask("explain", atPath(folder.write(name + "/a.log", text)));
    CHECK(failure["message"].string() == "For 'MatMul' the input dimensions must be equal.");
    CHECK(failure["source"]["line"].integer() == 9);
    CHECK(contains(split(text, '\n').at(failure["log"]["line"].integer() - 1), "ValueError"));
  }
}

TEST_CASE("colour codes are noticed far below a clean head") {
  std::string filler;
  while (filler.size() < 200000) filler += "      # In file /data/train.py:3, 4~11/    relu(x)/\n";
  const TempFolder folder;
  const Accident accident =
      replacing({{"  %1(y) = PrimFunc_MatMul", filler + "  %1(y) = PrimFunc_\x1B[31mMatMul\x1B[m"}});
  CHECK(ask("find", atPath(folder.write("a.ir", accident(kMindSporeStage))).set("op", "MatMul")).size() == 1);
}

TEST_CASE("of processes that write by turns, one is read") {
  const Accident byTurns = eachLine([](std::string_view line, size_t number) {
    return fmt::format("10:11:{0:02} [1,0]<stderr>:{1}10:11:{0:02} [1,1]<stderr>:{1}", number, line);
  });
  const TempFolder folder;
  const std::string path = folder.write("mixed/a.txt", byTurns(kMindSporeStage));
  CHECK(nodesIn(path) == nodesIn(folder.write("clean/a.txt", kMindSporeStage)));
  CHECK(contains(warningsOf("find", atPath(path)), "mixes the lines of 2 processes"));
  CHECK(ask("explain", atPath(folder.write("a.log", byTurns(kPrintedError))))["source"]["text"].string() ==
        "net(x)");
}

TEST_CASE("what only quotes a dump is left alone") {
  const TempFolder folder;
  const std::string checks = prefixing("// CHECK: ")(kMlirPasses);
  CHECK(ask("find", atPath(folder.write("a.mlir", checks + "func.func @g() {\n  return\n}\n"))).size() == 1);
  const std::string quoting = replacing({{"x & m", "'&lt;'"}})(kMindSporeStage);
  CHECK(contains(join(nodesIn(folder.write("a.ir", quoting)), ""), "&lt;"));
  const std::string spaced = replacing({{"x & m", "x\xC2\xA0y"}})(kMindSporeStage);
  CHECK(contains(join(nodesIn(folder.write("b.ir", spaced)), ""), "x\xC2\xA0y"));
}

TEST_CASE("what an author wrote is not taken for an editor's work") {
  const std::string written = GENERATE("a → b → c", "“a” ‘b’", R"(re(\_\*\[\_))", "甲，乙（丙），丁");
  const TempFolder folder;
  const Value found =
      ask("find", atPath(folder.write("a.ir", replacing({{"x & m", written}})(kMindSporeStage))));
  CHECK(found.at(0)["source"]["text"].string() == "relu(" + written + ")");
}

TEST_CASE("a Windows path keeps its backslashes") {
  const TempFolder folder;
  const std::string log = replacing({{"/data/", R"(D:\a\_work\_temp\)"}})(kPrintedError);
  CHECK(ask("explain", atPath(folder.write("a.log", log)))["source"]["dump_path"].string() ==
        R"(D:\a\_work\_temp\train.py)");
}

TEST_CASE("a traceback that lost its blanks still quotes its line of code") {
  const Accident accident =
      GENERATE(replacing({{"    ", ""}, {"  ", ""}}), replacing({{"    ", " "}, {"  ", " "}}));
  const TempFolder folder;
  const std::string path = folder.write("a.log", accident(kPrintedError));
  CHECK(ask("explain", atPath(path))["source"]["text"].string() == "net(x)");
  CHECK(warningsOf("explain", atPath(path)).empty());
}

TEST_CASE("an error's text that has lost its form is shown") {
  const std::string clean =
      "[ERROR] CORE(1,a,python):2025-03-04-10:11:12 [mindspore/core/a.cc:7] Run] It failed.\n" +
      std::string(kPrintedError) + std::string(kNetTraceback);
  const auto [accident, message] = GENERATE(table<Accident, std::string>({
      {replacing({{" Run]", "\nRun]"}}), "a.log:1: this record breaks off"},
      {replacing({{"\", line 9", "\",\nline 9"}}), "a.log:3: this line of a traceback breaks off"},
      {replacing({{"- C++", "• C++"}}), "a.log:8: this heading has lost its dashes: <U+2022> C++"},
      {replacing({{"file /data", "file\n/data"}}), "a.log:15: this place in the source breaks off"},
      {replacing({{"        ", " "}}),
       "a.log:16: this line has lost blanks, so its columns do not fit it: return f(x)"},
      {replacing({{"g(x)/", "g(\nx)/"}}), "a.log:22: this place in the source breaks off"},
  }));
  const TempFolder folder;
  CHECK(warningsOf("explain", atPath(folder.write("clean/a.log", clean))).empty());
  const std::string warnings = warningsOf("explain", atPath(folder.write("a.log", accident(clean))));
  CAPTURE(warnings, message);
  CHECK(contains(warnings, message));
}

TEST_CASE("a failure dump whose traceback lost its blanks says so") {
  const std::string clean = "# The following shows the last analyze fail log message.\nIt failed.\n" +
                            std::string(kNetTraceback) + std::string(kMindSporeStage);
  const TempFolder folder;
  CHECK_FALSE(contains(warningsOf("find", atPath(folder.write("a.ir", clean))), "lost blanks"));
  CHECK(contains(warningsOf("find", atPath(folder.write("b.ir", replacing({{"        ", " "}})(clean)))),
                 "b.ir:8: this line has lost blanks"));
}

TEST_CASE("a log whose words were wrapped says at which column, unlike one that a loop printed") {
  const std::string wrapped = R"([WARNING] The first of these warnings is too long to fit the window of the
terminal.
[WARNING] So is the second one, which tells of something else that went
wrong.
[WARNING] And a third one says that some operator will be removed in
version 3.
)";
  std::string looped;
  for (int step = 1; step < 9; ++step)
    looped += fmt::format(
        "[WARNING] Step {0} has taken longer than all of the steps before it did\nloss 0.{0}\n", step);
  const TempFolder folder;
  CHECK(contains(warningsOf("explain", atPath(folder.write("a.log", wrapped + std::string(kPrintedError)))),
                 "wrapped or cut off at column 74"));
  CHECK(warningsOf("explain", atPath(folder.write("b.log", looped + std::string(kPrintedError)))).empty());
}

TEST_CASE("the overview finds a loss that is not finite in a pasted log") {
  const TempFolder folder;
  folder.write("train.log", "loss: 1.5\nloss: \x1B[31mnan\x1B[0m\n");
  CHECK(ask("overview", atPath(folder.path()))["nonfinite_loss"]["line"] == Value(2));
}

TEST_CASE("a wrapped assertion is still the cause of a crash") {
  const TempFolder folder;
  const std::string crash = "\nopt: a.cpp:8: void f(): Assertion `a &&\nb' failed.\nStack dump:\n";
  CHECK(ask("explain", atPath(folder.write("a.log", std::string(kMlirPasses) + crash)))["message"].string() ==
        "opt: a.cpp:8: void f(): Assertion `a && b' failed.");
}

TEST_CASE("what cannot be read is shown, and is not said to be cut short") {
  const Accident wrapping = eachLine([](std::string_view line, size_t) {
    constexpr size_t kWidth = 40;
    std::string wrapped;
    for (; line.size() > kWidth + 1; line.remove_prefix(kWidth))
      wrapped.append(line.substr(0, kWidth)) += '\n';
    return wrapped.append(line);
  });
  const auto [clean, accident, message] = GENERATE_COPY(table<std::string_view, Accident, std::string>({
      {kMindSporeStage, wrapping, "wrapped or cut off at column 40"},
      {kMindSporeStage, replacing({{"<Tensor[Float32], (2, 1)>", ""}}), "8: the types on this line cannot"},
      {kMindSporeStage, replacing({{"-> (<Tensor[Float32], (2, 2)", "–> (<Tensor[Float32], (2, 2)"}}),
       "<U+2013>>"},
      {kMindSporeStage, replacing({{"(2, 2)>)\n      #", "(2,\n      #"}}),
       "12: the types on this line break"},
      {kMindSporeStage, replacing({{"\"fast\"}\n", "\"fast\"}\n\n"}}), "13: an empty line parts"},
      {kMindSporeStage, replacing({{"\n", " "}}), "no node was read"},
      {kMlirPasses, replacing({{"4xf32", "4×f32"}}),
       "allows only in strings: func.func @f(%arg0: tensor<4<U+00D7>f32>"},
      {kMlirPasses, replacing({{"(cse) //", "(cse)\ncut //"}}), "12: not an operation"},
      {kMlirPasses, replacing({{"\n// -----", "\nworking…// -----"}}),
       "11: this line looks like part of a dump"},
  }));
  const TempFolder folder;
  const std::string warnings = warningsOf("find", atPath(folder.write("a.txt", accident(clean))));
  CAPTURE(warnings, message);
  CHECK(contains(warnings, message));
  CHECK_FALSE(contains(warnings, "cut short"));
}
