#include "readers/pypto/fixtures.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace irnav::testing {
namespace {

using nlohmann::json;

json operationOf(const PyptoOperation& operation) {
  json record = {{"kind", 2},
                 {"opmagic", operation.magic},
                 {"opcode", operation.opcode},
                 {"ioperands", operation.inputs},
                 {"ooperands", operation.outputs},
                 {"subgraphid", -1},
                 {"latency", 1}};
  if (operation.opcode == "VIEW") record["attr"] = {INT64_MAX, 0};
  if (operation.opcode == "MULS") record["op_attr"] = {{"SCALAR", 0.5}};
  if (operation.line == 0) return record;
  record["file"] = "/home/模型/scale.py";
  record["line"] = operation.line;
  record["semantic_label"] = {{"label", "scale"}, {"filename", "/home/模型/scale.py"}, {"lineno", 3}};
  return record;
}

}  // namespace

std::string pyptoDump(const PyptoFunction& function, bool oneLine) {
  json record = {{"kind", 3},
                 {"funcmagic", function.magic},
                 {"func_magicname", function.name},
                 {"hash", "18446744073709551557"},
                 {"graphtype", 1}};
  for (const PyptoOperation& operation : function.operations)
    record["operations"].push_back(operationOf(operation));
  for (const PyptoTensor& tensor : function.tensors) {
    const bool written =
        std::any_of(function.operations.begin(), function.operations.end(), [&](const PyptoOperation& each) {
          return std::count(each.outputs.begin(), each.outputs.end(), tensor.magic) > 0;
        });
    const int outer = written ? 2 : 1;
    if (!tensor.symbol.empty()) record[written ? "outcasts" : "incasts"].push_back({tensor.magic, {0}});
    record["tensors"].push_back({{"kind", 1},
                                 {"magic", tensor.magic},
                                 {"rawtensor", tensor.magic + 100},
                                 {"shape", tensor.shape},
                                 {"validshape", tensor.shape},
                                 {"nodetype", tensor.symbol.empty() ? 0 : outer},
                                 {"mem_type", {{"asis", tensor.memory}, {"tobe", tensor.memory}}}});
    record["rawtensors"].push_back({{"kind", 0},
                                    {"rawmagic", tensor.magic + 100},
                                    {"rawshape", tensor.shape},
                                    {"datatype", tensor.datatype},
                                    {"format", 0},
                                    {"symbol", tensor.symbol}});
  }
  const json file = {
      {"version", "2.0"}, {"entryhash", "18446744073709551557"}, {"functions", json::array({record})}};
  return file.dump(oneLine ? -1 : 4) + "\n";
}

PyptoFunction tiledFunction() {
  constexpr int kDdr = 15;
  return {.operations = {{10000, "VIEW", {1}, {2}, 7},
                         {10001, "VIEW", {1}, {3}, 7},
                         {10002, "MULS", {2}, {4}, 8},
                         {10003, "MULS", {3}, {5, 8}, 8},
                         {10004, "ASSEMBLE", {4}, {6}},
                         {10005, "ASSEMBLE", {5}, {6}},
                         {10006, "CAST", {6}, {7}, 9}},
          .tensors = {{1, {32, 64}, kDdr, 7, "x"},
                      {2},
                      {3},
                      {4},
                      {5},
                      {6, {32, 64}, kDdr},
                      {7, {32, 64}, kDdr, 6, "y"},
                      {8, {8}}}};
}

}  // namespace irnav::testing
