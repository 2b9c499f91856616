#include "model/shape.h"
#include "queries/common/request.h"
#include "support/error.h"
#include "testing/testing.h"

using namespace irnav;

TEST_CASE("invalid UTF-8 is replaced byte by byte") {
  CHECK(validUtf8("▸ф网") == "▸ф网");
  CHECK(validUtf8("a\xE7\xBD") == "a\uFFFD\uFFFD");
  CHECK(validUtf8("\xC0\x80") == "\uFFFD\uFFFD");
  CHECK(validUtf8("\xED\xA0\x80") == "\uFFFD\uFFFD\uFFFD");
}

TEST_CASE("printable text holds no control that a terminal obeys") {
  CHECK(printable("\x1B[2J") == "␛[2J");
  CHECK_FALSE(contains(printable("\xC2\x9B"), "\x9B"));
}

TEST_CASE("text is shortened between characters, and measured in cells") {
  CHECK(shortened("网络网络", 7) == "网络…");
  CHECK(displayWidth("a网ф") == 4);
}

TEST_CASE("numbers in names sort by value") {
  CHECK(naturallyBefore("rank_2", "rank_10"));
  CHECK_FALSE(naturallyBefore("rank_10", "rank_2"));
}

TEST_CASE("JSON survives a round trip, and deep nesting is refused") {
  const Value value = Value::map({{"a", Value::list({1, true, "x\n\"", 0.5})}});
  CHECK(parseJson(toJson(value)) == value);
  CHECK_THROWS_AS(parseJson(std::string(100000, '[')), BadRequest);
}

TEST_CASE("shapes are read in any brackets and written as MindSpore does") {
  for (const char* text : {"(2, -1)", "[2,-1]", "{2, -1}", "2,-1"}) CHECK(parseShape(text) == Shape{2, -1});
  CHECK_FALSE(parseShape("NoShape").has_value());
  CHECK(formatShape({2}) == "(2)");
}

TEST_CASE("a place is split from the right") {
  const Place place = parsePlace("a:b.ir:12:3:");
  CHECK(place.path == "a:b.ir");
  CHECK(place.line == 12);
  CHECK(place.column == 3);
}

TEST_CASE("a combining mark takes no cell, and a wide character is never halved") {
  CHECK(displayWidth("e\u0301") == 1);
  CHECK(leadingCells("a网络", 4) == "a网");
}

TEST_CASE("half of a UTF-16 surrogate pair costs only itself") {
  using namespace std::string_view_literals;
  CHECK(utf16ToUtf8("\0a\xD8\x3D\xDE\0\xD8\x3D\0b\xDE\0\xD8\x3D"sv, true) ==
        "a\U0001F600\uFFFDb\uFFFD\uFFFD");
}
