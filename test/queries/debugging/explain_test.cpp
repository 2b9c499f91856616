#include "helpers.h"
#include "support/paths.h"

namespace irnav::testing {

TEST_CASE("explain blames the inputs when no operator touched them") {
  const Value result = ask("explain", at(example("parallel-matmul-fail")));
  CHECK(result["node"]["line"] == Value(74));
  CHECK(result["node"]["callee"] == Value("matmul"));
  CHECK(fileAndLine(result["source"]) == "matmul.py:16");
  CHECK(contains(result["message"].string(), "'x1_col': 48 and 'x2_row': 384"));
  REQUIRE(result["operands"].size() == 2);
  CHECK(shapeText(result["operands"].at(0)["shape"]) == "(192, 48)");
  CHECK(shapeText(result["operands"].at(1)["shape"]) == "(384, 36)");
  for (const Value& operand : result["operands"].items()) {
    CHECK(operand["origin"]["input"].flag());
    CHECK(operand["origin"]["via"]["line"] == Value(49));
  }
  CHECK(contains(askForText("explain", at(example("parallel-matmul-fail"))),
                 "No operator has touched (192, 48) and (384, 36)"));
}

TEST_CASE("explain follows an operand across subgraphs and names indirect callees") {
  const Value result = ask("explain", at(example("shape-error")));
  CHECK(result["node"]["line"] == Value(380));
  CHECK(result["node"]["callee"] == Value("matmul"));
  CHECK(fileAndLine(result["source"]) == "model.py:32");
  CHECK(result["source"]["found"].flag());
  CHECK(result["stack"].size() == 9);
  CHECK(shapeText(result["operands"].at(1)["shape"]) == "(10, 1024)");
  const Value& operand = result["operands"].at(0);
  CHECK(shapeText(operand["shape"]) == "(2, 256)");
  CHECK(operand["origin"]["callee"] == Value("flatten"));
  CHECK(fileAndLine(operand["origin"]["source"]) == "model.py:32");
  const Value block = itemAtLine(operand["upstream"], 113);
  CHECK(block["callee"] == Value("block2"));
  CHECK(fileAndLine(block["source"]) == "model.py:31");
  CHECK(shapeText(block["was"]["shape"]) == "(2, 8, 16, 16)");
  CHECK(shapeText(block["shape"]) == "(2, 16, 4, 4)");
  CHECK(std::ranges::count_if(operand["upstream"].items(),
                              [](auto& step) { return step["assumed"].flag(); }) == 1);
}

TEST_CASE("explain finds the failure from the file, the run, the dump folder or a stage") {
  for (const char* path :
       {"", "/dump", "/dump/rank_0", "/dump/rank_0/00_bootstrap_0000.ir", "/rank_0/om/analyze_fail.ir"}) {
    CAPTURE(path);
    CHECK(ask("explain", at(example("parallel-matmul-fail") + path))["node"]["line"] == Value(74));
  }
  CHECK(ask("explain", at(example("lenet/dump"))) == Value::list());
  CHECK(contains(errorOf("explain", at(example("lenet/absent"))), "no such file"));
}

TEST_CASE("explain gives what there is of a file that was cut short") {
  const std::string text = readFile(example("shape-error/rank_0/om/analyze_fail.ir"));
  for (size_t length = text.find("subgraph @") + 60; length < text.size(); length += 997) {
    CAPTURE(length);
    const TempFolder folder;
    CHECK(contains(askForText("explain", at(folder.write("analyze_fail.ir", text.substr(0, length)))),
                   "For 'MatMul'"));
  }
}

TEST_CASE("explain knows the answers for published failures", "[.corpus]") {
  const Value cartoon = ask("explain", at(publicSample("fail-2022-photo2cartoon")));
  CHECK(cartoon["node"]["line"] == Value(238));
  CHECK(cartoon["node"]["op"] == Value("getattr"));
  CHECK(cartoon["node"]["label"] == Value("contiguous"));
  CHECK(fileAndLine(cartoon["source"]) == "fcn8s.py:174");
  CHECK(shapeText(cartoon["operands"].at(0)["shape"]) == "(1, 21, 353, 353)");

  const Value ocr = ask("explain", at(publicSample("fail-2023-mindocr")));
  CHECK(ocr["node"]["line"] == Value(962));
  CHECK(fileAndLine(ocr["source"]) == "rnn.py:55");
  CHECK(fileAndLine(ocr["node_source"]) == "rnn.py:53");
  CHECK(fileAndLine(ocr["called_from"]) == "rnn.py:55");
  CHECK(ocr["within"]["line"] == Value(638));
  CHECK(shapeText(ocr["within"]["operands"].at(0)["shape"]) == "(2, 8, 256)");

  CHECK(ask("explain", at(publicSample("fail-2022-transformer")))["node"]["callee"] ==
        Value("@_scaled_dot_product_attention.326"));
  CHECK(itemAtLine(cartoon["operands"].at(0)["upstream"], 206)["callee"].string().starts_with("@construct."));

  const Value informer = ask("explain", at(publicSample("fail-2025-informer")));
  CHECK(informer["node"]["line"] == Value(328));
  CHECK(informer["node"]["label"] == Value("_process_one_batch"));
}

TEST_CASE("explain names the node after the last arrow of every failure, on one page", "[.corpus]") {
  std::vector<std::string> files = filesUnder(publicSample());
  std::erase_if(files, [](const std::string& path) { return !fileName(path).starts_with("analyze_fail"); });
  files.push_back(corpusRun("recursion-error/rank_0/om/analyze_fail.ir"));
  REQUIRE(files.size() > 20);
  for (const std::string& path : files) {
    CAPTURE(path);
    const std::string text = readFile(path);
    const auto arrow = static_cast<ptrdiff_t>(text.rfind("\n#------------------------> "));
    CHECK(ask("explain", at(path))["node"]["line"] ==
          Value(std::count(text.begin(), text.begin() + arrow, '\n') + 3));
    CHECK(std::ranges::count(askForText("explain", at(path)), '\n') < 120);
  }
}

TEST_CASE("explain collapses a recursion", "[.corpus]") {
  const Value result = ask("explain", at(corpusRun("recursion-error")));
  CHECK(result["stack"].size() == 992);
  REQUIRE(result["repeats"].size() == 1);
  CHECK(result["repeats"].at(0)["length"] == Value(3));
  CHECK(result["repeats"].at(0)["times"].integer() > 320);
}

}  // namespace irnav::testing
