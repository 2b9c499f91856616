#include "support/line_reader.h"

#include <random>

#include "testing/testing.h"

using namespace irnav;

TEST_CASE("lines of every length come back whole, across chunks and vector blocks") {
  std::mt19937 random(Catch::rngSeed());
  std::vector<std::string> lines;
  lines.reserve(3000);
  for (int count = 0; count < 3000; ++count) {
    lines.emplace_back(count % 500 == 499 ? 150000 : random() % 130, static_cast<char>('a' + count % 26));
  }
  const std::string text = join(lines, "\n") + GENERATE("", "\n");
  const Task task;
  LineReader reader(Source::fromText(text), task);
  std::vector<std::string> read;
  bool offsetsAgree = true;
  for (Line line; reader.next(line);) {
    read.emplace_back(line.text);
    offsetsAgree =
        offsetsAgree && text.substr(line.offset, line.text.size()) == line.text && line.number == read.size();
  }
  CHECK(offsetsAgree);
  CHECK((read == lines));
}

TEST_CASE("skipping lines keeps the number and place of every line after them") {
  std::mt19937 random(Catch::rngSeed());
  std::vector<std::string> lines;
  lines.reserve(20000);
  for (int count = 0; count < 20000; ++count)
    lines.push_back(std::string("# x").substr(0, random() % 8) + std::string(random() % 3 * 20, 'y'));
  const std::string text = join(lines, "\n") + "\n";
  const Task task;
  LineReader reader(Source::fromText(text), task);
  uint32_t seen = 0;
  size_t skipped = 0;
  for (Line line; reader.next(line); seen = line.number) {
    REQUIRE(line.number == seen + 1);
    reader.skipStarting("# ", line);
    for (uint32_t at = seen + 1; at < line.number; ++at, ++skipped) REQUIRE(lines[at].starts_with("# "));
    REQUIRE((line.text == lines[line.number - 1] && text.substr(line.offset, line.text.size()) == line.text));
  }
  CHECK(seen == lines.size());
  CHECK(skipped > lines.size() / 2);
}
