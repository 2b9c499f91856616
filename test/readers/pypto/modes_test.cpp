// The files that stand beside PyPTO's pass dumps, and the keys that say where a tensor lies.
#include <nlohmann/json.hpp>

#include "readers/pypto/fixtures.h"
#include "readers/pypto/pypto_reader.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using StageRows = std::vector<std::string>;

// Arranges a run with these files, as "track name", with the name of the original behind a view's.
StageRows arrangedRun(const std::vector<std::string>& names) {
  const TempFolder run;
  std::vector<DumpFile> files;
  for (const std::string& name : names) {
    const Source file =
        Source::open(run.write("computation_graph/Strategy_00_S/" + name, pyptoDump(tiledFunction())));
    auto sections = pypto::reader().recognise(file, file.read(0, 4096), Task());
    if (sections.empty()) continue;
    CHECK(pypto::reader().extentOf(file.path()).root == run.path("computation_graph"));
    files.push_back({file.path(), std::move(sections), file.stamp()});
  }
  Folder folder;
  pypto::reader().arrange(files, folder);
  StageRows rows;
  for (const Stage& stage : folder.stages) {
    CHECK(folder.tracks[stage.track].compilation == 0);
    rows.push_back(folder.tracks[stage.track].name + " " + stage.name +
                   (stage.viewOf == kNone ? "" : " = " + folder.stages[stage.viewOf].name));
  }
  return rows;
}

// The details of the first operation, after its tensor and raw tensor have been given these keys.
Details detailsWith(const nlohmann::json& tensor, const nlohmann::json& raw = nlohmann::json::object()) {
  nlohmann::json file = nlohmann::json::parse(pyptoDump(tiledFunction()));
  file["functions"][0]["tensors"][1].update(tensor);
  file["functions"][0]["rawtensors"][1].update(raw);
  const Source text = Source::fromText(file.dump(1));
  return pypto::reader().readDetails(text, pypto::reader().scan(text, Task()), 1);
}

std::string attributeWith(const std::string& key, const std::string& value) {
  for (const Attribute& attribute : detailsWith({{key, nlohmann::json::parse(value)}}).attributes) {
    if (attribute.key == key) return attribute.value;
  }
  return "absent";
}

}  // namespace

TEST_CASE("a milestone is another view of the dump that it copies") {
  CHECK(arrangedRun({"f_2/Begin_TileGraph.json", "f_2/End_TensorGraph.json", "f_2/End_BlockGraph_0.json",
                     "f_2/End_TileGraph.json", "Pass_01_ExpandFunction/Before_001_ExpandFunction_f_2.json",
                     "Pass_01_ExpandFunction/After_001_ExpandFunction_f_2.json",
                     "Pass_02_CodegenPreproc/After_002_CodegenPreproc_f_2_LEAF_program_id_00_7.json"}) ==
        StageRows{"main before ExpandFunction", "main End_TensorGraph = before ExpandFunction",
                  "main ExpandFunction", "main Begin_TileGraph = ExpandFunction", "LEAF_00 CodegenPreproc",
                  "LEAF_00 End_BlockGraph_0 = CodegenPreproc", "End_TileGraph End_TileGraph"});
}

TEST_CASE("milestones alone are stages in the order of compilation") {
  CHECK(arrangedRun({"f_2/Begin_TileGraph.json", "f_2/End_TensorGraph.json", "f_2/Begin_TensorGraph.json"}) ==
        StageRows{"main Begin_TensorGraph", "main End_TensorGraph", "main Begin_TileGraph"});
}

TEST_CASE("a report is no stage") {
  CHECK(arrangedRun({"Pass_01_P/After_001_P_f_2.json", "Pass_01_P/After_001_P_f_2_TileGraphHealthReport.json",
                     "Pass_01_P/After_001_P_f_2_Health_Report.json",
                     "Pass_01_P/Before_001_P_f_2_OoO_Memory_Trace.json"}) == StageRows{"main P"});
}

TEST_CASE("symbolic offsets read as expressions") {
  CHECK(attributeWith("dynoffset", R"([[1, "row"], [0, 18446744073709551615]])") == "[row, -1]");
  CHECK(attributeWith("dynoffset", R"([[2, 5, 2, 3, 1, "i", 0, 1, 0, 16]])") == "[(i + 1) * 16]");
  CHECK(attributeWith("dynvalidshape", R"([[2, 17, 2, 0, 8, 2, 16, 2, 1, "dim", 0, 0]])") ==
        "[min(8, dim(0))]");
  CHECK(contains(attributeWith("dynoffset", R"([[2, 99, 0, 1]])"), "99"));
}

TEST_CASE("a tensor's bytes show once memory is planned") {
  CHECK(attributeWith("mem_range", "[0, 0]") == "absent");
  CHECK(attributeWith("mem_id", "-1") == "absent");
  CHECK(attributeWith("mem_range", "[0, 4096]") == "[0, 4096]");
}

TEST_CASE("newer data types, formats and memories have names") {
  const TypeDetails type =
      detailsWith({{"mem_type", {{"asis", 22}, {"tobe", 22}}}}, {{"datatype", 23}, {"format", 5}}).result;
  CHECK(type.element == "FP4_E1M2");
  CHECK(type.deviceFormat == "L0BMX FRACTAL_Z_3D");
}

}  // namespace irnav::testing
