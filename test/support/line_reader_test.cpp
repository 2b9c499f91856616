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
