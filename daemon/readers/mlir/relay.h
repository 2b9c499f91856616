// Carries statements from the splitter to a visitor on another thread. Only the new lexemes of each part
// travel, so an operation with thousands of regions is not copied thousands of times.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "readers/mlir/splitter.h"

namespace irnav::mlir {

struct StatementBatch {
  struct Event {
    enum class Kind : uint8_t { Part, OpeningPart, EndRegion, Problem };
    Kind kind = Kind::Part;
    Statement::Kind statementKind = Statement::Kind::Unknown;
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t first = 0;
    uint32_t lexemes = 0;
    uint32_t textBytes = 0;  // of the statement, or of a problem's message
    uint64_t begin = 0;
    uint64_t end = 0;
  };
  std::vector<Event> events;
  std::vector<Lexeme> lexemes;
  std::string text;
};

class Recorder final : public StatementVisitor {
 public:
  void startBatch(StatementBatch& batch);
  bool isFull() const;

  void part(const Statement& statement, size_t first, bool opensRegion) override;
  void endRegion(uint32_t line) override;
  void problem(uint32_t line, uint32_t column, const std::string& message) override;

 private:
  StatementBatch* batch_ = nullptr;
};

class Player {
 public:
  explicit Player(StatementVisitor& visitor) : visitor_(visitor) {}
  void play(const StatementBatch& batch);

 private:
  StatementVisitor& visitor_;
  std::deque<Statement> statements_{1};  // one for each depth
  size_t depth_ = 0;
};

}  // namespace irnav::mlir
