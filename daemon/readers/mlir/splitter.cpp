#include "readers/mlir/splitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <utility>

#include "readers/mlir/continuation.h"
#include "readers/mlir/openings.h"
#include "readers/mlir/relay.h"
#include "support/limits.h"
#include "support/line_reader.h"
#include "support/overlap.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

// Results without an operation are for the visitor to report.
bool breaksOff(const Statement& statement) {
  return awaitsItsRest(statement) && statement.kind != Statement::Kind::Label &&
         statement.kind != Statement::Kind::Unknown && statement.operatorIndex() < statement.size();
}

class Splitter {
 public:
  Splitter(StatementVisitor& visitor, bool skims) : visitor_(visitor), skims_(skims), levels_(1) {}

  void read(const Line& line, uint32_t number, uint64_t end) {
    line_.text = line.text;
    line_.offset = line.offset;
    line_.number = number;
    line_.tooLong = line.tooLong;
    lineEnd_ = end;
    const std::string_view text = trimLeft(line.text);
    indent_ = line.text.size() - text.size();
    if (isEmpty(text) || skipsResources(text)) return;
    opening_ = openingOf(text);
    if (skippedDepth_ == 0) {
      if (brace_) decideBrace(text);
      if (level_->open) continueOrFinish(text);
      if (!level_->open && !line.tooLong && skim()) return;
    }
    Lexeme lexeme;
    size_t at = indent_ > 0 ? indent_ - 1 : 0;
    while (nextLexeme(line.text, number, at, lexeme) && take(lexeme)) {
    }
    if (line.tooLong) {
      visitor_.problem(number, 1,
                       fmt::format("the line is over the limit of {} MiB; only its start was read",
                                   limits::kLineBytes / limits::kMiB));
      brace_.reset();
      if (skippedDepth_ == 0) finish(false);
    }
  }

  void end() {
    if (brace_) decideBrace("}");
    if (skippedDepth_ > 0) addRegionMark();
    finish();
    if (depth_ > 0) {
      const Statement& outer = levels_[depth_ - 1].statement;
      visitor_.problem(line_.number, 1,
                       fmt::format("the text ends inside a region of {}: the dump was cut short",
                                   shortened(outer.text(outer.operatorIndex()), 200)));
    }
    while (depth_ > 0) {
      closeRegion();
      finish(false);
    }
  }

 private:
  struct Level {
    Statement statement;
    size_t first = 0;  // of the part being read
    bool open = false;
    bool inFunction = false;  // see hasOnlyFunctionWords
  };

  bool skim() {
    if (!skims_ || opening_ != Opening::Operation) return false;
    Statement& statement = level_->statement;
    statement.start(Statement::Kind::Operation, line_.offset, indent_);
    if (!statement.skim(line_.text, line_.number)) return false;
    statement.end = lineEnd_;
    level_->first = 0;
    level_->open = true;
    return true;
  }

  bool skipsResources(std::string_view text) {
    if (!inResources_ && !text.starts_with("{-#")) return false;
    inResources_ = !contains(text, "#-}");
    return true;
  }

  void continueOrFinish(std::string_view text) {
    Statement& statement = level_->statement;
    if (opening_ == Opening::Operation && indent_ == statement.indent) return finish();
    if (indent_ == 0 && text[0] != '}') statement.undoSkim();
    const Continuation continuation =
        continuationOf(statement, {text, indent_, opening_}, level_->inFunction);
    if (continuation == Continuation::None) return finish();
    statement.undoSkim();
    if (continuation == Continuation::Wrapped)
      visitor_.problem(line_.number, 1,
                       "this line is the rest of the one above, and may start inside a word");
  }

  // False when the rest of the line is of no use.
  bool take(const Lexeme& lexeme) {
    if (skippedDepth_ > 0) {
      if (lexeme.mark == '{') ++skippedDepth_;
      if (lexeme.mark == '}' && --skippedDepth_ == 0) addRegionMark();
      return true;
    }
    Statement& statement = level_->statement;
    if (lexeme.mark == '}' && !(level_->open && statement.hasOpenBrace())) {
      finish();
      if (depth_ == 0) {
        visitor_.problem(lexeme.line, lexeme.column, "this brace closes no region");
        return false;
      }
      closeRegion();
      return true;
    }
    if (!level_->open && !start(lexeme)) return false;
    statement.end = lineEnd_;
    if (lexeme.mark == '{' && mayOpenRegion()) {
      const std::string_view rest = trimLeft(line_.text.substr(lexeme.column));
      if (isEmpty(rest)) {
        brace_ = lexeme;
        return false;
      }
      if (startsRegion(rest, false)) {
        openRegion(lexeme);
        return true;
      }
    }
    const std::string_view spelling = line_.text.substr(lexeme.column - 1, lexeme.length);
    if (lexeme.kind == Lexeme::Kind::String && !line_.tooLong && !isClosedString(spelling))
      visitor_.problem(lexeme.line, lexeme.column, "this string is never closed");
    if (isForeign(lexeme.mark) && !statement.isInDialectSyntax() &&
        std::exchange(foreignLine_, lexeme.line) != lexeme.line)
      visitor_.problem(lexeme.line, lexeme.column,
                       "this line has a character that MLIR allows only in strings");
    statement.add(lexeme, spelling);
    if (statement.kind == Statement::Kind::Label && lexeme.mark == ':' && statement.openBrackets().empty())
      finish();
    return true;
  }

  bool start(const Lexeme& lexeme) {
    const std::string_view text = line_.text.substr(lexeme.column - 1);
    auto kind = Statement::Kind::Unknown;
    // Without a dialect, a word is an operation only inside one that lends it its own.
    const Opening opening = lexeme.column == indent_ + 1 ? opening_ : openingOf(text);
    if (opening == Opening::Operation ||
        (opening == Opening::BareWord && depth_ > 0 && mayNameOperation(text, level_->inFunction)))
      kind = Statement::Kind::Operation;
    if (opening == Opening::Label) kind = Statement::Kind::Label;
    if (opening == Opening::Alias) kind = Statement::Kind::Alias;
    if (kind == Statement::Kind::Unknown) {
      visitor_.problem(lexeme.line, lexeme.column, "not an operation, a block label or an alias");
      if (!trimRight(text).ends_with('{')) return false;  // else its region is still worth reading
    }
    level_->statement.start(kind, line_.offset, indent_);
    level_->first = 0;
    level_->open = true;
    return true;
  }

  bool mayOpenRegion() const {
    const Statement& statement = level_->statement;
    return statement.kind != Statement::Kind::Alias && statement.kind != Statement::Kind::Label &&
           statement.size() > 0 && (statement.openBrackets().empty() || statement.openBrackets() == "(");
  }

  void decideBrace(std::string_view nextLine) {
    const Lexeme brace = brace_.value_or(Lexeme());
    brace_.reset();
    if (startsRegion(nextLine, true)) {
      openRegion(brace);
    } else {
      level_->statement.add(brace, "{");
    }
  }

  void openRegion(const Lexeme& brace) {
    if (depth_ == limits::kNestingDepth) {
      visitor_.problem(brace.line, brace.column,
                       fmt::format("regions nest deeper than the limit of {}; this one was skipped", depth_));
      skippedDepth_ = 1;
      return;
    }
    visitor_.part(level_->statement, level_->first, true);
    level_->first = level_->statement.size();
    const bool inFunction = hasOnlyFunctionWords(level_->statement, level_->inFunction);
    if (++depth_ == levels_.size()) levels_.emplace_back();
    level_ = &levels_[depth_];
    level_->inFunction = inFunction;
  }

  void closeRegion() {
    visitor_.endRegion(line_.number);
    level_ = &levels_[--depth_];
    addRegionMark();
  }

  void addRegionMark() {
    level_->statement.add({.length = 2, .line = line_.number, .kind = Lexeme::Kind::Region, .spaced = true},
                          "{}");
    level_->statement.end = lineEnd_;
  }

  void finish(bool checkBrackets = true) {
    if (!level_->open) return;
    level_->open = false;
    const Statement& statement = level_->statement;
    if (statement.overLimit()) {
      visitor_.problem(
          statement[0].line, statement[0].column,
          fmt::format("the statement is over the limit of {} MiB or {} tokens; only its start was read",
                      limits::kStatementBytes / limits::kMiB, limits::kStatementLexemes));
    } else if (checkBrackets && !statement.openBrackets().empty() &&
               statement.kind != Statement::Kind::Unknown) {
      visitor_.problem(
          statement[0].line, statement[0].column,
          fmt::format("a '{}' in this statement is never closed", statement.openBrackets().back()));
    } else if (checkBrackets && breaksOff(statement)) {
      const Lexeme& last = statement[statement.size() - 1];
      visitor_.problem(last.line, last.column, "this statement breaks off");
    }
    visitor_.part(statement, level_->first, false);
  }

  StatementVisitor& visitor_;
  bool skims_;
  std::deque<Level> levels_;  // one for each depth, reused so that statements cost no allocation
  Level* level_ = &levels_.front();
  size_t depth_ = 0;
  size_t skippedDepth_ = 0;
  std::optional<Lexeme> brace_;  // ended its line: the next one tells a region from a dictionary
  bool inResources_ = false;
  Line line_;
  uint64_t lineEnd_ = 0;
  size_t indent_ = 0;
  uint32_t foreignLine_ = 0;          // the last one reported
  Opening opening_ = Opening::Other;  // of the whole line
};

}  // namespace

uint32_t splitStatements(const Source& text, uint32_t firstLine, const Task& task,
                         StatementVisitor& visitor) {
  LineReader reader(text, task);
  uint32_t number = firstLine - 1;
  if (text.size() < kSmallestOverlapped) {
    Splitter splitter(visitor, visitor.needsOnlyNames());
    for (Line line; reader.next(line);) splitter.read(line, ++number, reader.offset());
    splitter.end();
    return number;
  }

  Recorder recorder;
  Splitter splitter(recorder, visitor.needsOnlyNames());
  Player player(visitor);
  std::array<StatementBatch, 4> batches;
  const auto split = [&](size_t slot) {
    recorder.startBatch(batches[slot]);
    for (Line line; !recorder.isFull();) {
      if (!reader.next(line)) {
        splitter.end();
        return false;
      }
      splitter.read(line, ++number, reader.offset());
    }
    return true;
  };
  overlap(batches.size(), task, split, [&](size_t slot) { player.play(batches[slot]); });
  return number;
}

}  // namespace irnav::mlir
