#include "support/hash_table.h"

#include "testing/testing.h"

using namespace irnav;

TEST_CASE("a table finds every key after it has grown, 0 included") {
  HashTable<Hash> table;
  CHECK(table.find(0) == nullptr);
  for (Hash key = 0; key < 100; ++key) REQUIRE(table.tryAdd(key, key + 7).second);
  for (Hash key = 0; key < 100; ++key) REQUIRE(table.tryAdd(key).first == key + 7);
  CHECK(table.size() == 100);
  CHECK(table.find(100) == nullptr);
}
