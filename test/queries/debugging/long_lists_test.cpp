#include <fmt/format.h>

#include <set>

#include "protocol/fields.h"
#include "protocol/method.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

// Each stage is asked by itself, so nothing is shared between them.
Value::List foundStageByStage(const std::string& folder, const char* op) {
  Value::List rows;
  const Value stages = ask("stages", Value::map({{"path", folder}, {"quick", true}}));
  for (const Value& stage : stages.items()) {
    if (stage["view"].flag()) continue;
    Workspace fresh;
    Value found = ask(fresh, "find", Value::map({{"path", stage["path"]}, {"op", op}}));
    for (Value& row : found.mutableItems()) rows.push_back(row.set("stage", stage["name"]));
  }
  return rows;
}

TEST_CASE("find in a folder gives each stage the rows and sources that it has alone") {
  const std::string folder = example("precision-a/dump");
  Workspace workspace;
  const Value found = ask(workspace, "find", Value::map({{"path", folder}, {"op", "*"}}));
  REQUIRE(found.size() > 100);
  CHECK((found.items() == foundStageByStage(folder, "*")));
}

TEST_CASE("a stage that was pasted keeps its own lines and columns beside an equal clean one") {
  const TempFolder folder;
  std::string pasted;
  const std::string clean =
      readFile(ask("stages", Value::map({{"path", example("precision-a/dump")}})).at(2)["path"].string());
  for (const std::string_view line : split(trimRight(clean), '\n')) pasted += fmt::format("> {}\n", line);
  folder.write("00_a_0000.ir", std::string(trimRight(clean)) + "\n");
  folder.write("01_b_0001.ir", pasted);
  const Value found = ask("find", Value::map({{"path", folder.path()}, {"op", "Return"}}));
  REQUIRE(found.size() >= 2);
  CHECK(found.at(found.size() / 2)["column"].integer() == found.at(0)["column"].integer() + 2);
}

void collectKeys(const wire::Record& record, std::multiset<std::string_view>& names) {
  for (const wire::Record::Base& base : record.bases) collectKeys(*base.record, names);
  for (const wire::Key& key : record.keys) names.insert(key.name);
}

TEST_CASE("no record writes a key twice") {
  wire::Records records;
  for (const Method& method : allMethods()) method.resultType(records);
  for (const wire::Record* record : records) {
    std::multiset<std::string_view> names;
    collectKeys(*record, names);
    const auto twice = std::ranges::adjacent_find(names);
    CAPTURE(record->name);
    CHECK(std::string(twice == names.end() ? "" : *twice).empty());
  }
}

}  // namespace
}  // namespace irnav::testing
