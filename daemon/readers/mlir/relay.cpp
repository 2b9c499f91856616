#include "readers/mlir/relay.h"

namespace irnav::mlir {

using Event = StatementBatch::Event;

void Recorder::startBatch(StatementBatch& batch) {
  batch_ = &batch;
  batch.events.clear();
  batch.lexemes.clear();
  batch.text.clear();
}

bool Recorder::isFull() const {
  constexpr size_t kItems = 4000;
  constexpr size_t kBytes = size_t{64} << 10;
  return batch_->events.size() + batch_->lexemes.size() >= kItems || batch_->text.size() >= kBytes;
}

void Recorder::part(const Statement& statement, size_t first, bool opensRegion) {
  const std::span<const Lexeme> lexemes = statement.lexemesFrom(first);
  const std::string_view text = statement.textFrom(first);
  batch_->lexemes.insert(batch_->lexemes.end(), lexemes.begin(), lexemes.end());
  batch_->text += text;
  Event& event = batch_->events.emplace_back();
  event.kind = opensRegion ? Event::Kind::OpeningPart : Event::Kind::Part;
  event.statementKind = statement.kind;
  event.first = static_cast<uint32_t>(first);
  event.lexemes = static_cast<uint32_t>(lexemes.size());
  event.textBytes = static_cast<uint32_t>(text.size());
  event.begin = statement.begin;
  event.end = statement.end;
}

void Recorder::endRegion(uint32_t line) {
  batch_->events.push_back({.kind = Event::Kind::EndRegion, .line = line});
}

void Recorder::problem(uint32_t line, uint32_t column, const std::string& message) {
  batch_->text += message;
  batch_->events.push_back({.kind = Event::Kind::Problem,
                            .line = line,
                            .column = column,
                            .textBytes = static_cast<uint32_t>(message.size())});
}

void Player::play(const StatementBatch& batch) {
  std::span<const Lexeme> lexemes = batch.lexemes;
  std::string_view texts = batch.text;
  Statement* statement = &statements_[depth_];
  for (const Event& event : batch.events) {
    const std::string_view text = texts.substr(0, event.textBytes);
    texts.remove_prefix(text.size());
    if (event.kind == Event::Kind::Problem) {
      visitor_.problem(event.line, event.column, std::string(text));
    } else if (event.kind == Event::Kind::EndRegion) {
      visitor_.endRegion(event.line);
      statement = &statements_[--depth_];
    } else {
      if (event.first == 0) statement->start(event.statementKind, event.begin, 0);
      statement->append(lexemes.first(event.lexemes), text);
      lexemes = lexemes.subspan(event.lexemes);
      statement->end = event.end;
      visitor_.part(*statement, event.first, event.kind == Event::Kind::OpeningPart);
      if (event.kind != Event::Kind::OpeningPart) continue;
      if (++depth_ == statements_.size()) statements_.emplace_back();
      statement = &statements_[depth_];
    }
  }
}

}  // namespace irnav::mlir
