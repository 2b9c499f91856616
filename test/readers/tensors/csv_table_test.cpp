#include "readers/csv_table.h"

#include "support/error.h"
#include "testing/testing.h"

namespace irnav {
namespace {

// "name=time" for each row, or the error.
std::string timesIn(const std::string& text) {
  const testing::TempFolder folder;
  const Task task;
  try {
    CsvTable table(Source::open(folder.write("t.csv", text)), {{"Op Name", "Name"}, {"Duration"}}, task);
    std::string rows;
    while (table.next()) {
      const auto time = table.number(table.column({"Duration"}));
      rows += std::string(table.text(table.column({"Op Name", "Name"}))) + "=";
      rows += (time ? Catch::StringMaker<float>::convert(static_cast<float>(*time)) : "?") + " ";
    }
    return rows + table.unitOf(table.column({"Duration"}));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_CASE("a table reads the same after a spreadsheet has saved it") {
  const std::string clean = timesIn("Name,Duration(us)\na/b,1234.5\n\"c,d\",0.25\n");
  CHECK(clean == "a/b=1234.5f c,d=0.25f us");
  CHECK(timesIn("\xEF\xBB\xBFName;Duration (us)\r\na/b;1.234,5\r\n;\r\nc,d;0,25\r\n") == clean);
  CHECK(timesIn("sep=,\nMy run,\n\n duration(US) ,op_name,\n\"1,234.5\",a/b,\n25%,\"c,d\",\n") == clean);
  CHECK(timesIn("Name\tNote\tDuration(us)\na/b\t\"two\nlines\"\t1.2345E+03\nc,d\t\t.25") == clean);
  CHECK(timesIn("Name,Duration(us)\na/b,1234.5\nName,Duration(us)\n\"c,d\",\"0,25\"\n") == clean);
  CHECK(timesIn("Name,Duration\na,N/A\nb\n") == "a=? b=? ");
}

TEST_CASE("a table that cannot be read names the cause") {
  CHECK(contains(timesIn("Name,Time\na,1\n"), "no header row with the column \"Duration\""));
  CHECK(
      contains(timesIn("Name,Duration\na,\"1,234\"\n"), "t.csv:2: \"1,234\" in the column \"Duration\" has"));
  CHECK(contains(timesIn("Name,Duration\na,1\nb,fast\n"), "t.csv:3: \"fast\""));
  CHECK(contains(timesIn("Name,Duration\n\"a,1\n"), "t.csv:2: a quote never closes"));
  CHECK(contains(timesIn("PK\x03\x04"), "workbook"));
  CHECK(contains(timesIn(""), "is empty"));
}

}  // namespace
}  // namespace irnav
