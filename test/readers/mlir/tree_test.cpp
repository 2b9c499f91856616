// A log is one tree that evolves: where its dumps stand, and how nodes and comparisons go through them.
#include <fmt/format.h>

#include "testing/testing.h"

namespace irnav::testing {
namespace {

std::string after(std::string_view pass) {
  return fmt::format("// -----// IR Dump After SomePass: {}{{level=1 }} //----- //\n", pass);
}

std::string unitOf(std::string_view name, std::string_view body, std::string_view indent) {
  std::string text;
  for (const std::string_view line : split(body, '\n')) text += fmt::format("{}  {}\n", indent, line);
  return fmt::format("{0}func.func @{1}(%arg0: f32) -> f32 {{\n{2}{0}}}\n", indent, name, text);
}

// Two units that each hold a nameless module. The pass `lower` runs on each function by itself.
std::string nestedLog() {
  const auto body = [](std::string_view op) { return fmt::format("{} %arg0 : f32\nreturn %0 : f32", op); };
  const auto inner = [&](std::string_view name, std::string_view op, std::string_view indent) {
    return fmt::format("{0}module {{\n{1}{0}}}\n", indent,
                       unitOf(name, body(op), std::string(indent) + "  "));
  };
  const auto whole = [&](std::string_view one, std::string_view other) {
    return fmt::format("module @program {{\n  module @a {{\n{}  }}\n  module @b {{\n{}  }}\n}}\n\n",
                       inner("head", one, "    "), inner("tail", other, "    "));
  };
  return "//- passes.log\n" + after("start") + whole("«head»%0 = math.exp", "«tail»%0 = math.exp") +
         after("inner") + inner("head", "%0 = math.exp", "") + "\n" + after("lower") +
         unitOf("head", body("«head lowered»%0 = x.exp"), "") + "\n" + after("inner") +
         inner("tail", "«tail inside»%0 = math.exp", "") + "\n" + after("lower") +
         unitOf("tail", body("«tail lowered»%0 = x.exp"), "") + "\n" + after("end") +
         whole("«head last»%0 = x.exp", "«tail last»%0 = x.exp");
}

std::vector<std::string> columnOf(const Value& rows, std::string_view key) {
  std::vector<std::string> column;
  column.reserve(rows.size());
  for (size_t at = 0; at < rows.size(); ++at) column.push_back(toJson(rows.at(at)[key]));
  return column;
}

Value followTo(const Fixture& fixture, const std::string& from, const std::string& to) {
  Value arguments = fixture.at(from);
  arguments.set("to", fmt::format("{}:{}", fixture.path("passes.log"), toJson(fixture.at(to)["line"])));
  return arguments;
}

TEST_CASE("nameless modules are told apart by what they hold") {
  const Fixture fixture(nestedLog());
  const Value stages = ask("stages", Value::map({{"path", fixture.path("passes.log")}}));
  CHECK(columnOf(stages, "track") == std::vector<std::string>{R"("main")", R"("@a/builtin.module")",
                                                              R"("@head")", R"("@b/builtin.module")",
                                                              R"("@tail")", R"("main")"});
  // The last dump shows only what the passes on the functions did.
  CHECK(columnOf(stages, "changed") ==
        std::vector<std::string>{"true", "false", "true", "false", "true", "false"});
}

TEST_CASE("a history goes through the dumps that show its function, at any depth") {
  const Fixture fixture(nestedLog());
  const std::vector<std::string> expected = {fixture.places("tail")[0], fixture.places("tail lowered")[0],
                                             fixture.places("tail last")[0]};
  CHECK(placesOf(ask("history", fixture.at("tail"))) == expected);
  CHECK(placesOf(ask("history", fixture.at("tail inside"))) == expected);
  CHECK(placesOf(ask("next_stage", fixture.at("head"))) == fixture.places("head lowered"));
  CHECK(contains(askForText("history", fixture.at("tail")), "x.exp  f32  lower"));
}

TEST_CASE("a node is not followed into the dump of another function") {
  const Fixture fixture(nestedLog());
  CHECK(ask("follow", followTo(fixture, "head", "tail lowered")) == Value::list());
  CHECK(contains(warningsOf("follow", followTo(fixture, "head", "tail lowered")), "shows only @tail"));
}

TEST_CASE("an operation is followed back through an inliner that dumps the caller first") {
  const std::string callee = "%0 = math.exp %arg0 : f32\nreturn %0 : f32";
  const std::string caller =
      "%0 = call @inner(%arg0) : (f32) -> f32\n%1 = math.sin %0 : f32\nreturn %1 : f32";
  const auto inlined = [](std::string_view marker) {
    return fmt::format("«{}»%0 = math.exp %arg0 : f32\n%1 = math.sin %0 : f32\nreturn %1 : f32", marker);
  };
  const Fixture fixture("//- passes.log\n" + after("start") + "module {\n" + unitOf("main", caller, "  ") +
                        unitOf("inner", "«first»" + callee, "  ") + "}\n\n" + after("canonicalize") +
                        unitOf("inner", callee, "") + after("canonicalize") + unitOf("main", caller, "") +
                        after("canonicalize") + unitOf("main", inlined("middle"), "") + after("inline") +
                        "module {\n" + unitOf("main", inlined("last"), "  ") + "}\n");
  CHECK(placesOf(ask("follow", followTo(fixture, "last", "first"))) == fixture.places("first"));
  CHECK(placesOf(ask("follow", followTo(fixture, "first", "last"))) == fixture.places("last"));
}

TEST_CASE("a function that is removed takes its operations along, whatever another function holds") {
  const std::string body = "%0 = math.exp %arg0 : f32\nreturn %0 : f32";
  const std::string other = "%0 = math.exp %arg0 : f32\n%1 = math.sin %0 : f32\nreturn %1 : f32";
  const Fixture fixture("//- passes.log\n" + after("start") + "module {\n" + unitOf("main", other, "  ") +
                        unitOf("spare", "«first»" + body, "  ") + "}\n\n" + after("cse") +
                        unitOf("spare", body, "") + after("symbol-dce") +
                        "#map = affine_map<() -> ()>\n«module»module {\n" + unitOf("main", other, "  ") +
                        "}\n");
  const Value history = ask("history", fixture.at("first"));
  CHECK(history.at(history.size() - 1)["relation"] == "gone");
  CHECK(placesOf(history).back() == fixture.places("module")[0]);
}

TEST_CASE("a function is compared with its own copy, and not with a namesake beside it") {
  const Fixture fixture(R"(//- passes.log
// -----// IR Dump After Add (add) //----- //
dev.variant @generic {
  dev.export @square count(%arg0: index) -> index {
    dev.return %arg0 : index
  }
  builtin.module {
    func.func @square(%arg0: f32) -> f32 {
      %0 = arith.mulf %arg0, %arg0 : f32
      «twice»%1 = arith.mulf %arg0, %arg0 : f32
      %2 = arith.addf %0, %1 : f32
      return %2 : f32
    }
  }
}

// -----// IR Dump After CSE (cse) //----- //
func.func @square(%arg0: f32) -> f32 {
  %0 = arith.mulf %arg0, %arg0 : f32
  %1 = arith.addf %0, %0 : f32
  return %1 : f32
}
)");
  const std::string log = fixture.path("passes.log");
  const Value forth = ask("diff", Value::map({{"from", log + ":1"}, {"to", log + ":17"}}));
  CHECK(placesOf(forth["removed"]) == fixture.places("twice"));
  CHECK(forth["added"] == Value::list());
  CHECK(placesOf(ask("diff", Value::map({{"from", log + ":17"}, {"to", log + ":1"}}))["added"]) ==
        fixture.places("twice"));
}

TEST_CASE("two logs are two runs, which may part at a pass that only one has") {
  const auto dumpOf = [](std::string_view pass, std::string_view op) {
    return after(pass) + "module {\n" +
           unitOf("f", fmt::format("%0 = {} %arg0 : f32\nreturn %0 : f32", op), "  ") + "}\n\n";
  };
  const TempFolder folder;
  const std::string start = dumpOf("cse", "math.exp") + dumpOf("canonicalize", "math.exp");
  const std::string usual =
      folder.write("usual.log", start + dumpOf("cse", "math.exp") + dumpOf("lower", "x.exp"));
  const auto partingOf = [&](const std::string& from, const std::string& to) {
    const Value diff = ask("diff", Value::map({{"from", from}, {"to", to}}));
    return diff["first_difference"] == Value() ? Value("") : diff["first_difference"]["name"];
  };
  const std::string other =
      folder.write("other.log", start + dumpOf("cse", "math.exp") + dumpOf("lower", "y.exp"));
  const std::string extra =
      folder.write("extra.log", start + dumpOf("approximate", "math.exp2") + dumpOf("cse", "math.exp2") +
                                    dumpOf("lower", "x.exp2"));
  const std::string idle = folder.write("idle.log", dumpOf("cse", "math.exp") + readFile(usual));
  CHECK(partingOf(usual, usual) == "");
  CHECK(partingOf(usual, idle) == "");
  CHECK(partingOf(usual, other) == "lower");
  CHECK(partingOf(usual, extra) == "approximate");
  CHECK(partingOf(extra, usual) == "approximate");
  CHECK(ask("diff", Value::map({{"from", usual}, {"to", other}}))["changed"].size() == 1);
  CHECK(trim(askForText("diff", Value::map({{"from", usual + ":1"}, {"to", other + ":1"}}))) ==
        "no difference");
}

}  // namespace
}  // namespace irnav::testing
