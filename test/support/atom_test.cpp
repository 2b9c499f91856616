#include "support/atom.h"

#include <set>

#include "testing/testing.h"

using namespace irnav;

TEST_CASE("numbered names, which no pool stores, behave like any other") {
  AtomPool pool;
  std::set<AtomId> ids;
  for (const std::string_view name :
       {"%0", "%00", "%7", "%07", "%249", "%250", "%999999", "%1000000", "%", "%7a", "7", "%-1"}) {
    const AtomId id = pool.internId(name);
    CHECK(ids.insert(id).second);
    CHECK(pool.internId(name) == id);
    CHECK(pool.at(id).text() == name);
    CHECK(pool.at(id).hash() == hashOf(name));
  }
  const size_t bytes = pool.memoryBytes();
  for (int number = 0; number < 10000; ++number) pool.intern("%" + std::to_string(number));
  CHECK(pool.memoryBytes() == bytes);
}

TEST_CASE("an atom that is added without looking equals the interned one, also after the table has grown") {
  AtomPool pool;
  const AtomId first = pool.internId("x");
  for (int number = 0; number < 1000; ++number) {
    const std::string text = "name" + std::to_string(number);
    const Atom added = pool.add(text);
    const AtomId id = pool.internId(text);
    REQUIRE((added == pool.at(id) && added.text() == text && pool.internId(text) == id));
  }
  CHECK(pool.internId("x") == first);
  CHECK(pool.at(pool.addId("x")) == pool.at(first));
  pool.shrink();
  CHECK(pool.intern("x") == pool.at(first));
  CHECK(pool.add("").empty());
}
