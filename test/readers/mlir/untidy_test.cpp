#include "readers/mlir/mlir_reader.h"
#include "readers/reading.h"
#include "support/limits.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::string program() { return readFile(sourcePath("test/readers/mlir/programs/control.mlir")); }

Dump scanned(const std::string& text) { return mlir::reader().scan(Source::fromText(text), Task()); }

std::string problemsOf(const Dump& dump) {
  std::string all;
  for (const Problem& problem : dump.problems())
    all +=
        std::to_string(problem.line) + ":" + std::to_string(problem.column) + ": " + problem.message + "\n";
  return all;
}

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

// The damage stands on line 3, between a definition and its use.
Dump around(const std::string& damage) {
  Dump dump = scanned("func.func @f() {\n  %a = x.y : i1\n" + damage + "\n  x.use %a : i1\n}\n");
  const NodeId use = dump.nodeCount() - 1;
  REQUIRE(dump.op(use).text() == "x.use");
  CHECK(dump.operand(use, 0) == 1);
  return dump;
}

TEST_CASE("damage is reported with its place, and stays within its statement") {
  CHECK(problemsOf(around("  %b = x.y(%a : i1")) == "3:3: a '(' in this statement is never closed\n");
  CHECK(problemsOf(around("  %b = ")) == "3:3: the operation's name is missing after its results\n");
  CHECK(problemsOf(around("[INFO] rank 0 is \"up")) == "3:1: not an operation, a block label or an alias\n");
  CHECK(problemsOf(around("  ?? garbled {\n    x.inner %a\n  }")) ==
        "3:3: not an operation, a block label or an alias\n");
  CHECK(problemsOf(scanned("module {\n}\n}\n")) == "3:1: this brace closes no region\n");
  CHECK(contains(problemsOf(scanned("module {\n  func.func @f() {\n    x.y")),
                 "3:1: the text ends inside a region of func.func"));
  CHECK(problemsOf(around("  %b = x.y \"1 : i32")) == "3:12: this string is never closed\n");
  CHECK(contains(problemsOf(scanned("// -----// IR Dump After P (p) //----- //\n")),
                 "1:1: no operation follows"));
}

TEST_CASE("a statement that is wrapped, breaks off or holds a foreign character is reported") {
  const auto [damage, problem] = GENERATE(table<std::string, std::string>({
      {"  %b = x.y %a : in\ndex", "4:1: this line is the rest of the one above"},
      {"  %b = x.y %a : !x.dis\npatch.tensor<f32>", "4:1: this line is the rest of the one above"},
      {"  %b = x.ten\nsor.load %a : i1", "4:1: this line is the rest of the one above"},
      {"  %b = x.y %a :", "3:15: this statement breaks off"},
      {"  %b = x.y %a : i1 → i8", "3:20: this line has a character that MLIR allows only in strings"},
      {"  %b = x.index\\_cast %a : i1", "3:15: this line has a character that MLIR allows only in strings"},
      {"  %b =3D x.y %a : i1", "3:3: the operation's name is missing"},
  }));
  const Dump dump = around(damage);
  CAPTURE(damage, problemsOf(dump));
  CHECK(dump.problems().size() == 1);
  CHECK(problemsOf(dump).starts_with(problem));
  CHECK(problemsOf(scanned("func.func @f(%ar\ng0: i1) {\n}\n")).starts_with("2:1: this line is the rest"));
}

TEST_CASE("what MLIR allows is not reported") {
  const std::string allowed =
      GENERATE(R"(  %b = x.y %a {s = "→\00"} : i1  // → \_)", "  %b = x.y %a : !x.t<→>", "x.at_margin %a",
               "  call_indirect %a() : () -> ()",
               "  emitc.for %i = %a to %a step %a {\n    verbatim \"x\"\n    yield\n  }");
  CAPTURE(allowed);
  CHECK(problemsOf(around(allowed)).empty());
}

TEST_CASE("a statement of several lines needs no indentation") {
  const std::string name = GENERATE("mlp", "syntax");
  const std::string original = readFile(sourcePath("test/readers/mlir/programs/" + name + ".mlir"));
  const std::string indentation = GENERATE("", " ");
  std::string flattened;
  for (const std::string_view line : split(original, '\n'))
    flattened.append(line.starts_with(' ') ? indentation : "").append(trimLeft(line)).append("\n");
  const TempFolder folder;
  const Value clean = Value::map({{"path", folder.write("a/dump.mlir", original)}});
  const Value pasted = Value::map({{"path", folder.write("b/dump.mlir", flattened)}});
  CHECK(askForText("show", pasted) == askForText("show", clean));
  CHECK(warningsOf("show", pasted).empty());
}

TEST_CASE("a dump whose first operation takes several lines is read whole") {
  const std::string head =
      GENERATE("func.func @f(%a: i1,\n%b: i1) -> i1 {", "func.func @f(%a: i1, %b: i1)\n-> i1 {");
  const TempFolder folder;
  const std::string log =
      "// -----// IR Dump After CSE (cse) //----- //\n" + head + "\n  return %b : i1\n}\n";
  const Value returns = Value::map({{"path", folder.write("a.log", log)}, {"op", "func.return"}});
  CHECK(ask("find", returns).size() == 1);
  CHECK(warningsOf("find", returns).empty());
}

TEST_CASE("what is over a limit is reported, and the rest of the file works") {
  const size_t deep = limits::kNestingDepth + 50;
  CHECK(contains(problemsOf(around(repeated("x.nest {\n", deep) + repeated("}\n", deep))),
                 "deeper than the limit of 256"));
  const Dump longLine =
      around("  %b = x.constant dense<\"" + std::string(limits::kLineBytes + limits::kMiB, '0') + "\">");
  CHECK(problemsOf(longLine) == "3:1: the line is over the limit of 8 MiB; only its start was read\n");
  CHECK(longLine.name(2).text() == "%b");
  CHECK(contains(problemsOf(around("  x.wide " + std::string(limits::kStatementLexemes, ','))),
                 "3:3: the statement is over the limit"));
}

TEST_CASE("aliases that double at every step are cut short") {
  std::string text = "#a0 = [1]\n#l0 = loc(\"a\":1:1)\n";
  for (int step = 1; step < 100; ++step) {
    const std::string now = std::to_string(step);
    const std::string last = std::to_string(step - 1);
    text.append("#a").append(now).append(" = [#a").append(last).append(", #a").append(last).append("]\n");
    text.append("#l")
        .append(now)
        .append(" = loc(callsite(#l")
        .append(last)
        .append(" at #l")
        .append(last)
        .append("))\n");
  }
  const Source source = Source::fromText(text + "%0 = x.y {a = #a99} : i1 loc(#l99)\n");
  const Dump dump = mlir::reader().scan(source, Task());
  const Traits traits = mlir::reader().readTraits(source, dump, Task());
  CHECK(traits.nodes.back().attributes.text().size() < 2000);
  CHECK(traits.stacksOf(dump.nodeCount() - 1)[0].frames.size() == 64);
}

TEST_CASE("line ends, marks and trailing blanks change no answer") {
  const std::string original = program();
  std::string untidy = "\xEF\xBB\xBF";
  for (const std::string_view line : split(trimRight(original), '\n')) untidy.append(line).append("  \r\n");
  const TempFolder folder;
  const std::string tidyPath = folder.write("a/dump.mlir", original);
  const std::string untidyPath = folder.write("b/mailed.txt", trimRight(untidy));
  const auto shown = [&](const std::string& path) {
    return askForText("show", Value::map({{"path", path}}));
  };
  CHECK(contains(shown(tidyPath), "arith.mulsi_extended"));
  CHECK(shown(untidyPath) == shown(tidyPath));
}

TEST_CASE("an excerpt resolves what it holds") {
  const Fixture fixture(R"(//- pasted
    «def»%5 = memref.load %arg0[%arg3] : memref<?xi32>
    scf.for %arg4 = «outside»%arg1 to %5 step %arg1 {
      x.use «use»%5
    }
  }
)");
  CHECK(placesOf(ask("definition", fixture.at("use"))) == fixture.places("def"));
  CHECK(ask("definition", fixture.at("outside")) == Value::list());
}

TEST_CASE("bytecode is named") {
  const TempFolder folder;
  const std::string path = folder.write("a.mlir", std::string("ML\xEFR\x0D\0\1", 7));
  CHECK(contains(errorOf("check", Value::map({{"path", path}})), "MLIR bytecode"));
}

TEST_CASE("a symbol after an argument is not the operation's name") {
  CHECK(faultInReading(mlir::reader(), "x.y(%a: i1) @f(%b: i1) {\n}\n").empty());
}

TEST_CASE("every prefix can be read") {
  const std::string text = "// -----// IR Dump After CSE (cse) //----- //\n" + program();
  for (size_t size = 0; size <= text.size(); size += 3) {
    CAPTURE(size);
    REQUIRE(faultInReading(mlir::reader(), text.substr(0, size)).empty());
  }
}

}  // namespace
}  // namespace irnav::testing
