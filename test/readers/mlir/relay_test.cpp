#include <fmt/format.h>

#include "readers/mlir/splitter.h"
#include "support/overlap.h"
#include "testing/testing.h"

using namespace irnav;
using namespace irnav::mlir;

namespace {

// Writes down all that a visitor can see.
class Witness final : public StatementVisitor {
 public:
  void part(const Statement& statement, size_t first, bool opensRegion) override {
    log += fmt::format("\n{} {} {} {} {}:", static_cast<int>(statement.kind), statement.begin, statement.end,
                       first, opensRegion);
    for (size_t at = 0; at < statement.size(); ++at) {
      log += fmt::format(" {}@{}:{}/{}", statement.text(at), statement[at].line, statement[at].column,
                         statement[at].depth);
    }
  }
  void endRegion(uint32_t line) override { log += fmt::format("\nend {}", line); }
  void problem(uint32_t line, uint32_t column, const std::string& message) override {
    log += fmt::format("\n{}:{}: {}", line, column, message);
  }

  std::string log;
};

std::string seenIn(const std::string& text) {
  Witness witness;
  splitStatements(Source::fromText(text), 1, Task(), witness);
  return witness.log;
}

}  // namespace

TEST_CASE("a text that is split on another thread reads as one that is not") {
  std::string text;
  for (int copy = 0; copy < 300; ++copy) {
    text += R"(func.func @f(%a: i1, %b: f32) -> f32 {
  %0 = scf.if %a -> (f32) {
    scf.yield %b : f32
  } else {
    ??? damage
  } {note = "x"}
  return %0 : f32
})";
    text += '\n';
  }
  const std::string direct = seenIn(text);
  REQUIRE(contains(direct, "not an operation"));
  CHECK((seenIn(text + "//" + std::string(kSmallestOverlapped, '-')) == direct));
}
