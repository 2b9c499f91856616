#include "support/read_buffer.h"

#include <random>

#include "testing/testing.h"

using namespace irnav;

TEST_CASE("a buffer keeps what it is told to, and reads to the start of a cache line") {
  std::mt19937 random(Catch::rngSeed());
  std::string text(300000, ' ');
  for (char& each : text) each = static_cast<char>('a' + random() % 26);
  const Source source = Source::fromText(text);
  ReadBuffer buffer;
  for (size_t end = 0; end < text.size();) {
    const size_t kept = random() % 4 == 0 ? buffer.text().size() : random() % (buffer.text().size() + 1);
    const std::string_view added = buffer.refill(source, end, 1 + random() % 5000, kept);
    REQUIRE(reinterpret_cast<uintptr_t>(added.data()) % 64 == 0);
    REQUIRE(buffer.text() == std::string_view(text).substr(end - kept, kept + added.size()));
    end += added.size();
  }
  CHECK(buffer.refill(source, text.size() + 1, 10).empty());
}
