#include "helpers.h"
#include "testing/failure_fixture.h"

namespace irnav::testing {

TEST_CASE("every answer from a stage that is cut short says so once, except those that editors ask for") {
  const Fixture fixture(R"(# IR entry: @main
%para1_x: <Tensor[Float32], (2)>
subgraph @main() {
  «node»%0(a) = Neg(%para1_x)
  %1(b) = Neg(%0)
)");
  for (const char* method : {"describe", "ops", "scopes", "comm", "calls", "graph", "show", "source", "trace",
                             "references", "history"}) {
    CAPTURE(method);
    const std::string warnings = warningsOf(method, fixture.at("node"));
    CHECK(contains(warnings, "the answer may be incomplete"));
    CHECK(warnings.find("incomplete") == warnings.rfind("incomplete"));
  }
  for (const char* method : {"ops", "scopes"})
    CHECK(contains(warningsOf(method, at(fixture.path())), "incomplete"));
  for (const char* method : {"outline", "tokens", "definition"})
    CHECK(warningsOf(method, fixture.at("node")).empty());
}

TEST_CASE("a dump is cut short only when something that it announces is missing") {
  const auto problems = [](const std::string& text) {
    const TempFolder folder;
    return ask("check", at(folder.write("dump.ir", text)))["unparsed"].size();
  };
  CHECK(problems("# IR entry: @f\n# Total subgraphs: 0\n\n# Total params: 0\n") == 0);
  CHECK(problems("# IR entry: @f\n# Total subgraphs: 1\n\n# Total params: 0\n") == 1);

  const std::string stack = "subgraph @main() {\n> 0\n  %0(a) = Neg(%para1_x)\n}\n";
  const std::string heading = "# The rest function graphs are the following:\n";
  const std::string whole = failureDump(stack);
  CHECK(problems(whole) == 0);
  CHECK(problems(failureDump(stack + heading + "subgraph @f() {\n  Return(I64(1))\n}")) == 0);
  CHECK(problems(failureDump(stack + heading)) == 1);
  CHECK(problems(whole.substr(0, whole.find(heading))) == 1);
}

}  // namespace irnav::testing
