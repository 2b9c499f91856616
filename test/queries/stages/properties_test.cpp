// What holds for any dump, tried on seeded random programs and on very large ones.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "queries/stages/stage_testing.h"

namespace irnav::testing {
namespace {

// Few operators and no source lines, so that look-alikes abound. Every node is used.
struct RandomProgram {
  struct Statement {
    std::string op;                // empty for a call of the next graph
    std::vector<size_t> operands;  // 0 and 1 are the graph's parameters, 2 its first statement
  };
  std::vector<std::vector<Statement>> graphs;

  explicit RandomProgram(std::mt19937& random) : graphs(1 + random() % 4) {
    const Strings ops = {"Add", "Mul", "Neg", "Exp", "Depend", ""};
    for (auto& body : graphs) {
      const size_t size = 3 + random() % 25;
      std::vector<bool> used(size + 2);
      for (size_t at = 0; at < size; ++at) {
        Statement& statement = body.emplace_back(
            Statement{ops[random() % (ops.size() - (&body == &graphs.back() ? 1 : 0))], {}});
        if (at == 0 && &body != &graphs.back()) statement.op = "";
        for (int operand = statement.op == "Neg" || statement.op == "Exp" ? 1 : 0; operand < 2; ++operand) {
          used[statement.operands.emplace_back(random() % (at + 2))] = true;
        }
      }
      Statement& rest = body.emplace_back(Statement{"MakeTuple", {}});
      for (size_t value = 0; value < used.size(); ++value) {
        if (!used[value]) rest.operands.push_back(value);
      }
    }
  }
};

struct Printout {
  std::string text;
  std::vector<std::vector<int>> lines;  // by graph and statement
};

// With its own order of graphs and statements, and its own numbers and names.
Printout print(const RandomProgram& program, std::mt19937& random) {
  const size_t count = program.graphs.size();
  Strings names;
  for (size_t graph = 0; graph < count; ++graph) {
    names.push_back(
        fmt::format("@{}_{}_{}", random() % 99, graph == 0 ? "net" : "f", random() % 100000 * 10 + graph));
  }
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);

  Printout out{"# IR entry: " + names[0] + "\n%para1_x: <Int64>\n%para2_y: <Int64>\n\n",
               std::vector<std::vector<int>>(count)};
  size_t parameters = 2;
  for (const size_t graph : order) {
    const auto& body = program.graphs[graph];
    Strings values(body.size() + 2);
    values[0] = graph == 0 ? "%para1_x" : fmt::format("%para{}_a", ++parameters);
    values[1] = graph == 0 ? "%para2_y" : fmt::format("%para{}_b", ++parameters);
    out.text +=
        fmt::format("subgraph {}({}) {{\n", names[graph], graph == 0 ? "" : values[0] + ", " + values[1]);
    out.lines[graph].resize(body.size());
    for (size_t printed = 0; printed < body.size();) {
      const size_t at = random() % body.size();
      Strings operands;
      for (const size_t operand : body[at].operands) operands.push_back(values[operand]);
      if (!values[at + 2].empty() || std::ranges::count(operands, "") > 0) continue;
      values[at + 2] = fmt::format("%{}", printed++);
      out.lines[graph][at] = static_cast<int>(std::ranges::count(out.text, '\n')) + 1;
      out.text +=
          fmt::format("  {}(CNode_{}) = {}({})\n", values[at + 2], random() % 200,
                      body[at].op.empty() ? "call " + names[graph + 1] : body[at].op, join(operands, ", "));
    }
    out.text += "  Return(" + values.back() + ")\n}\n";
  }
  return out;
}

// Shifts every number that only names something, in place.
std::string renumbered(std::string text) {
  for (const std::string_view prefix : {"CNode_", "ValueNode_", "equiv_", "unique_id: \"", "-op", ": 0x55"}) {
    for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
      for (size_t digit = at + prefix.size(); isDigit(text[digit]); ++digit) {
        text[digit] = text[digit] == '0' ? '0' : static_cast<char>('1' + (text[digit] - '0') % 9);
      }
    }
  }
  return text;
}

std::string stageOf(const std::string& graphs, const std::string& body) {
  return "# IR entry: @net_1\n%para1_x: <Int64>\n\n" + graphs + "subgraph @net_1() {\n" + body + "}\n";
}

std::string repeated(size_t count, const std::function<std::string(size_t)>& part) {
  std::string text;
  for (size_t at = 0; at < count; ++at) text += part(at);
  return text;
}

Value diffOfTexts(const std::string& before, const std::string& after) {
  const TempFolder folder;
  return diff(folder.write("00_a_0000.ir", before), folder.write("01_b_0001.ir", after));
}

void checkMirrored(const std::string& one, const std::string& other) {
  const Value there = diff(one, other);
  const Value back = diff(other, one);
  CHECK(there["added"] == back["removed"]);
  CHECK(there["removed"] == back["added"]);
  const auto changesOf = [](const Value& answer, const char* first, const char* second) {
    std::multiset<std::string> changes;
    for (const Value& each : answer["changed"].items())
      changes.insert(toJson(each[first]) + toJson(each[second]) + toJson(each["what"]));
    return changes;
  };
  CHECK(changesOf(there, "from", "to") == changesOf(back, "to", "from"));
}

}  // namespace

TEST_CASE("a diff is the mirror of the one the other way round") {
  const unsigned seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  RandomProgram program(random);
  const TempFolder folder;
  const std::string one = folder.write("00_a_0000.ir", print(program, random).text);
  for (int edits = 0; edits < 4; ++edits) {
    auto& body = program.graphs[random() % program.graphs.size()];
    const size_t at = random() % (body.size() - 1);
    if (!body[at].op.empty()) body[at].op = edits == 0 ? "Sub" : "Add";
    body[at].operands[0] = random() % (at + 2);
  }
  program.graphs[0].back().op = "MakeList";
  const std::string other =
      folder.write(seed % 2 == 0 ? "01_b_0001.ir" : "elsewhere/01_b_0001.ir", print(program, random).text);
  REQUIRE(diff(one, other)["summary"] != "");
  checkMirrored(one, other);
}

TEST_CASE("a diff of real stages is the mirror of the one the other way round") {
  const unsigned seed = GENERATE(range(0U, 12U));
  std::mt19937 random(seed);
  const auto anyStage = [&](const char* run) {
    const Value stages = ask("stages", Value::map({{"path", example(run)}, {"changed", true}}));
    return stages.at(random() % stages.size())["path"].string();
  };
  const std::string one = anyStage("control-flow/dump");
  const std::string other = anyStage(seed % 3 == 0 ? "precision-a/dump" : "control-flow/dump");
  CAPTURE(one, other);
  checkMirrored(one, other);
}

TEST_CASE("renumbering and reordering give an empty diff and change no answer") {
  const unsigned seed = GENERATE(range(0U, 150U));
  std::mt19937 random(seed);
  const RandomProgram program(random);
  const Printout before = print(program, random);
  const Printout after = print(program, random);
  const TempFolder folder;
  const std::string from = folder.write("00_a_0000.ir", before.text);
  const std::string to = folder.write("01_b_0001.ir", after.text);
  INFO("seed " << seed << "\n" << before.text << after.text);
  REQUIRE(diff(from, to)["summary"] == "");
  for (size_t graph = 0; graph < program.graphs.size(); ++graph) {
    const size_t at = random() % before.lines[graph].size();
    const Value matches = follow(from, before.lines[graph][at], to);
    CHECK(linesOf(matches) == std::vector{after.lines[graph][at]});
    CHECK(column(matches, "relation") == Strings{"same"});
    CHECK(linesOf(follow(from, before.lines[graph][at], from)) == std::vector{before.lines[graph][at]});
  }
}

TEST_CASE("renumbering a real stage changes no answer across opt_a") {
  const std::string before = readFile(example("lenet/dump/opt_pass_1_rewriter_before_opt_a_0015.ir"));
  const std::string after = readFile(example("lenet/dump/opt_pass_2_opt_a_0016.ir"));
  REQUIRE(renumbered(after) != after);
  CHECK(diffOfTexts(after, renumbered(after))["summary"] == "");
  CHECK(diffOfTexts(before, renumbered(before))["summary"] == "");

  const auto pairsOf = [](const std::string& from, const std::string& to) {
    const TempFolder folder;
    return ask("diff", Value::map({{"from", folder.write("00_a_0000.ir", from)},
                                   {"to", folder.write("01_b_0001.ir", to)},
                                   {"pairs", true}}))["pairs"];
  };
  CHECK(pairsOf(before, after) == pairsOf(renumbered(before), renumbered(after)));
}

TEST_CASE("any prefix of a stage can be compared with the whole") {
  const std::string text = readFile(example("lenet/dump/03_auto_monad_0003.ir"));
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    const Value result =
        diffOfTexts(text.substr(0, text.size() / 10 + random() % (text.size() * 8 / 10)), text);
    CHECK(result["added"].size() > 0);
    CHECK(result["removed"].size() <= 1);
  }
}

// At these sizes, anything quadratic would take minutes.
TEST_CASE("very large graphs") {
  constexpr size_t kCount = 30000;
  const auto value = [](size_t at) { return at == 0 ? std::string("%para1_x") : fmt::format("%{}", at - 1); };
  const auto ending = [](size_t last, bool longer) {
    return longer ? fmt::format("  %{}(e) = Exp(%{})\n  Return(%{})\n", last + 1, last, last + 1)
                  : fmt::format("  Return(%{})\n", last);
  };
  const auto expectOneMore = [&](const std::string& graphs, const std::string& body, size_t last) {
    CHECK(diffOfTexts(stageOf(graphs, body + ending(last, false)),
                      stageOf(graphs, body + ending(last, true)))["summary"] == "+1 Exp, ~1 Return");
  };
  const std::string twins =
      repeated(kCount, [](size_t at) { return fmt::format("  %{}(a) = Neg(%para1_x)\n", at); });

  SECTION("a long chain") {
    expectOneMore(
        "", repeated(kCount, [&](size_t at) { return fmt::format("  %{}(a) = Neg({})\n", at, value(at)); }),
        kCount - 1);
  }
  SECTION("look-alikes in one wide tuple") {
    const std::string all =
        repeated(kCount, [](size_t at) { return fmt::format("{}%{}", at > 0 ? ", " : "", at); });
    expectOneMore("", twins + fmt::format("  %{}(t) = MakeTuple({})\n", kCount, all), kCount);
  }
  SECTION("look-alikes that nothing uses") {
    expectOneMore("", twins + fmt::format("  %{}(t) = Abs(%0)\n", kCount), kCount);
  }
  SECTION("calls nested deeply, whose unfolding doubles at each level") {
    constexpr size_t kDepth = 3000;
    const std::string graphs = repeated(kDepth, [](size_t at) {
      const std::string callee = at + 1 < kDepth ? fmt::format("call @f_{}", at + 11) : "Neg";
      return fmt::format(
          "subgraph @f_{0}(%para{0}_v) {{\n  %0(a) = {1}(%para{0}_v)\n  %1(b) = {1}(%0)\n  Return(%1)\n}}\n",
          at + 10, callee);
    });
    const Value result = diffOfTexts(
        stageOf(graphs, "  %0(a) = call @f_10(%para1_x)\n  Return(%0)\n"),
        stageOf(graphs, "  %0(a) = call @f_10(%para1_x)\n  %1(b) = call @f_11(%0)\n  Return(%1)\n"));
    CHECK(result["summary"] == "+1 call, ~1 Return");
  }
}

}  // namespace irnav::testing
