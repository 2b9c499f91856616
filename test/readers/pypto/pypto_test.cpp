#include "readers/pypto/fixtures.h"
#include "readers/pypto/pypto_reader.h"
#include "readers/reading.h"
#include "support/limits.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

Value shown(const std::string& path) { return ask("show", Value::map({{"path", path}})); }

Value rowOf(const std::string& path, std::string_view name) {
  const Value rows = shown(path);
  for (const Value& row : rows.items()) {
    if (row["name"].string() == name) return row;
  }
  FAIL("no row " << name);
  return {};
}

Value at(const std::string& path, const Value& place) {
  return position(path, static_cast<int>(place["line"].integer()),
                  static_cast<int>(place["column"].integer()));
}

std::string textAt(const Value& location, size_t length) {
  const std::string text = readFile(location["path"].string());
  return std::string(
      split(text, '\n').at(location["line"].integer() - 1).substr(location["column"].integer() - 1, length));
}

std::vector<std::string> textsOf(const Value& locations) {
  std::vector<std::string> texts;
  for (const Value& location : locations.items()) texts.push_back(location["text"].string());
  return texts;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("a tensor is defined by all its producers, at places in the real file") {
  const TempFolder folder;
  const std::string path = folder.write("a.json", pyptoDump(tiledFunction(), GENERATE(false, true)));
  const Value operand = rowOf(path, "%7")["operands"].at(0);
  CHECK(operand["text"].string() == "%6");
  const Value producers = ask("definition", at(path, operand));
  CHECK(textsOf(producers) == std::vector<std::string>{"%6 = ASSEMBLE(%4)", "%6 = ASSEMBLE(%5)"});
  for (const Value& producer : producers.items()) {
    CHECK(textAt(producer, 1) == "6");
    CHECK(ask("definition", at(path, producer)) == producers);
    CHECK(textsOf(ask("references", at(path, producer))) == std::vector<std::string>{"%7 = CAST(%6)"});
  }
  CHECK(textsOf(ask("definition", at(path, rowOf(path, "%2")["operands"].at(0)))) ==
        std::vector<std::string>{"parameter %1"});
  const Value findings = ask("check", Value::map({{"path", path}}));
  CHECK(findings["unparsed"].size() + findings["unresolved"].size() == 0);
}

TEST_CASE("every line of an operation's record means that operation") {
  const TempFolder folder;
  const std::string path = folder.write("a.json", pyptoDump(tiledFunction()));
  const Value row = rowOf(path, "%5");
  for (auto line = row["first_line"].integer(); line <= row["last_line"].integer(); ++line) {
    const bool secondOutput = line == row["line"].integer() + 1;
    CHECK(ask("definition", position(path, static_cast<int>(line))).at(0)["text"].string() ==
          (secondOutput ? "%8, a result of MULS" : "%5 = MULS(%3)"));
  }
}

TEST_CASE("a row has the shape, the memory type and the source line") {
  const TempFolder folder;
  const std::string path = folder.write("a.json", pyptoDump(tiledFunction()));
  const Value cast = rowOf(path, "%7");
  CHECK(cast["type"].string() == "FP16");
  CHECK(cast["shape"] == Value::list({32, 64}));
  CHECK(cast["device_format"].string() == "DDR");
  CHECK(cast["source"]["path"].string() == "/home/模型/scale.py");
  CHECK(cast["source"]["line"].integer() == 9);
  CHECK(rowOf(path, "%8")["shape"] == Value::list({8}));
}

TEST_CASE("details keep 64-bit integers whole") {
  const Source source = Source::fromText(pyptoDump(tiledFunction()));
  const Dump dump = pypto::reader().scan(source, Task());
  const Details view = pypto::reader().readDetails(source, dump, 1);
  CHECK(view.debugName == "!10000");
  CHECK(view.attributes.at(0).value == "[9223372036854775807, 0]");
  CHECK(view.operands.at(0).type.deviceFormat == "DDR");
  CHECK(view.result.text == "FP32 (16, 64)");
}

TEST_CASE("passes are ordered, and ROOT and LEAF files are tracks") {
  const TempFolder run;
  std::string last;
  for (const char* name :
       {"Pass_02_Split/Before_002_Split_f_2.json", "Pass_02_Split/After_002_Split_f_2.json",
        "Pass_02_Split/After_002_Split_f_2 (1).json", "Pass_02_Split/After_002_Split_f_2_ROOT.json",
        "Pass_02_Split/After_002_Split_f_2_LEAF_program_id_00_11.json",
        "Pass_02_Split/After_002_Split_g_3.json",
        "Pass_10_Sync/After_010_Sync2_f_2_LEAF_program_id_00_22.json"}) {
    last = run.write(std::string("computation_graph/Strategy_00_PVC2/") + name, pyptoDump(tiledFunction()));
  }
  Workspace workspace;
  const auto folder = workspace.folder(GENERATE(true, false) ? run.path() : last, Task());
  std::vector<std::string> rows;
  for (const Stage& stage : folder->stages) {
    const Track& track = folder->tracks[stage.track];
    if (stage.viewOf == kNone)
      rows.push_back(std::to_string(track.compilation) + " " + track.name + " " + stage.name);
  }
  CHECK(rows == std::vector<std::string>{"0 main before Split", "0 main Split", "0 ROOT Split",
                                         "0 LEAF_00 Split", "0 LEAF_00 Sync2", "1 main Split"});
}

TEST_CASE("magic numbers carry an operation across passes, and past a file that was cut short") {
  PyptoFunction later = tiledFunction();
  later.operations[0].opcode = "COPY_IN";
  later.operations[1].magic = 10007;
  std::reverse(later.operations.begin(), later.operations.end());
  const TempFolder run;
  const std::string first = run.write("Pass_00_A/Before_000_A_f.json", pyptoDump(tiledFunction()));
  run.write("Pass_00_A/After_000_A_f.json", pyptoDump(later).substr(0, 900));
  const std::string last = run.write("Pass_01_B/After_001_B_f.json", pyptoDump(later));
  const auto followed = [&](std::string_view name) {
    return ask("follow", at(first, rowOf(first, name)).set("to", last)).at(0);
  };
  CHECK(followed("%4")["relation"].string() == "same");
  CHECK(followed("%4")["line"] == rowOf(last, "%4")["line"]);
  CHECK(followed("%2")["op"].string() == "COPY_IN");
  CHECK(followed("%3")["relation"].string() == "gone");
  const Value difference = ask("diff", Value::map({{"from", first}, {"to", last}}));
  CHECK(textsOf(difference["added"]) == std::vector<std::string>{"%3 = VIEW(%1)"});
}

TEST_CASE("a trace passes through every producer") {
  const TempFolder folder;
  const std::string path = folder.write("a.json", pyptoDump(tiledFunction()));
  CHECK(ask("trace", at(path, rowOf(path, "%7"))).size() == 7);
}

TEST_CASE("malformed input is reported with its place, and what came before it works") {
  const std::string good = pyptoDump(tiledFunction());
  const auto [text, place, message, operations] =
      GENERATE_REF(table<std::string, std::string, std::string, int>({
          {replaced(good, "\"CAST\"", "CAST"), "CAS", "malformed JSON", 6},
          {good.substr(0, good.find("\"CAST\"") + 3), "", "cut short", 6},
          {replaced(good, "\"opcode\": \"CAST\"", "\"x\": 1"), "{", "no \"opcode\"", 6},
          {replaced(good, "\"CAST\"", "null"), "{", "no \"opcode\"", 6},
          {replaced(good, "\"opmagic\": ", "\"opmagic\": true, \"x\": "), "tru", "not a number", 7},
          {replaced(good, "\"ioperands\": [", "\"ioperands\": [true,"), "tru", "not a tensor's number", 7},
          {replaced(good, "\"CAST\"", std::string(limits::kNestingDepth, '[')), "[[[", "nests deeper", 6},
          {replaced(good, "scale.py", "\xC4\xE3.py") + "}", "}", "malformed JSON", 7},
      }));
  CAPTURE(message);
  const TempFolder folder;
  const Value path = Value::map({{"path", folder.write("a.json", text)}});
  const Value problems = ask("check", path)["unparsed"];
  REQUIRE(problems.size() == 1);
  CHECK(contains(problems.at(0)["text"].string(), message));
  CHECK(textAt(problems.at(0), 3) == place);
  CHECK(ask("index", path)["nodes"].integer() == operations);
}

TEST_CASE("padding a buffer or choosing another outcast is a change") {
  const std::string good = pyptoDump(tiledFunction());
  const auto [from, to, change] = GENERATE(table<std::string, std::string, std::string>({
      {"\"rawshape\": [", "\"rawshape\": [2, ", "rawshape"},
      {"\"outcasts\": [", "\"outcasts\": [[4, []], ", "+in outcasts"},
  }));
  const TempFolder folder;
  const Value stages = Value::map(
      {{"from", folder.write("a.json", good)}, {"to", folder.write("b.json", replaced(good, from, to))}});
  CHECK(contains(askForText("diff", stages), change));
}

TEST_CASE("a record over the limit is reported, and the next one is read") {
  std::string values;
  for (size_t count = 0; count < limits::kStatementLexemes; ++count) values += "0,";
  const Dump dump = pypto::reader().scan(
      Source::fromText(replaced(pyptoDump(tiledFunction()), "\"attr\": [", "\"attr\": [" + values)), Task());
  CHECK(std::any_of(dump.problems().begin(), dump.problems().end(),
                    [](const Problem& each) { return contains(each.message, "values in one record"); }));
  CHECK(dump.operationCount() == 6);
}

TEST_CASE("every prefix can be read") {
  const std::string text = pyptoDump(tiledFunction(), true);
  for (size_t size = 0; size <= text.size(); size += 7) {
    CAPTURE(size);
    REQUIRE(faultInReading(pypto::reader(), text.substr(0, size)).empty());
  }
}

}  // namespace
}  // namespace irnav::testing
