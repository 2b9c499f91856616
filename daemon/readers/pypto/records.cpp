#include "readers/pypto/records.h"

#include <algorithm>
#include <array>

#include "readers/framework_paths.h"
#include "readers/pypto/expressions.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::pypto {
namespace {

// The numbers of PyPTO's DataType, MemoryType and TileOpFormat.
constexpr std::array kElements = {"INT4",    "INT8",    "INT16",      "INT32",      "INT64",    "FP8",
                                  "FP16",    "FP32",    "BF16",       "HF4",        "HF8",      "UINT8",
                                  "UINT16",  "UINT32",  "UINT64",     "BOOL",       "DOUBLE",   "FP8E4M3",
                                  "FP8E5M2", "FP8E8M0", "FP4_E2M1X2", "FP4_E1M2X2", "FP4_E2M1", "FP4_E1M2"};
constexpr std::array kMemories = {"UB",
                                  "L1",
                                  "L0A",
                                  "L0B",
                                  "L0C",
                                  "FIX",
                                  "FIX_QUANT_PRE",
                                  "FIX_RELU_PRE",
                                  "FIX_RELU_POST",
                                  "FIX_QUANT_POST",
                                  "FIX_ELT_ANTIQ",
                                  "FIX_MTE2_ANTIQ",
                                  "BT",
                                  "L2",
                                  "L3",
                                  "DDR",
                                  "HOST1",
                                  "FAR1",
                                  "FAR2",
                                  "WORKSPACE",
                                  "VECTOR_REG",
                                  "L0AMX",
                                  "L0BMX"};
constexpr std::array kLayouts = {"", "NZ", "NC1HWC0", "NDC1HWC0", "FRACTAL_Z", "FRACTAL_Z_3D"};

// Later numbers differ between releases, so they are shown as they stand.
std::string nameIn(std::span<const char* const> names, const Json& number, std::string_view what) {
  const auto index = number.integer();
  if (!index) return number.text;
  return *index >= 0 && *index < std::ssize(names) ? names[*index] : std::string(what) + number.text;
}

bool isAmong(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

bool isBlankValue(const Json& value) {
  return value.items.empty() && (value.text.empty() || value.text == "null");
}

// Until memory is planned, an id is -1 and a range starts and ends at the same 0 or -1.
bool isUnassigned(const Json& value) {
  if (value.items.size() != 2) return value.text == "-1";
  return value.items[0].text == value.items[1].text && isAmong(value.items[0].text, {"0", "-1"});
}

void addFrame(const Json& path, const Json& line, std::vector<Frame>& frames) {
  const auto number = static_cast<uint32_t>(std::clamp<int64_t>(line.integer().value_or(0), 0, INT32_MAX));
  if (path.text.empty() || number == 0) return;
  const Hash place = mix(hashOf(fileName(path.text)), number);
  if (!frames.empty() && frames.back().place == place) return;
  const bool user = !isFrameworkPath(path.text);
  frames.push_back({.path = path.text, .line = number, .endLine = number, .user = user, .place = place});
}

}  // namespace

uint32_t readRecords(const Source& stage, const Task& task, std::vector<Problem>& problems,
                     const std::function<void(Record, const Json&)>& visit) {
  const auto consume = [&](std::span<const Json> around, Json& value) {
    if (value.kind != Json::Kind::Object || around.size() < 2 || around[1].key != "functions") return false;
    if (around.size() == 2) {
      if (value.end == 0) value.end = static_cast<uint32_t>(stage.size());
      visit(Record::Function, value);
      return true;
    }
    if (around.size() != 4) return false;
    const std::string& list = around[3].key;
    if (!isAmong(list, {"operations", "tensors", "rawtensors"})) return false;
    const Record record = list == "operations" ? Record::Operation
                          : list == "tensors"  ? Record::Tensor
                                               : Record::RawTensor;
    if (value.end > 0) visit(record, value);  // half a record would mislead
    return true;
  };
  const Json file = readJson(stage, task, consume, problems);
  if (problems.empty() && file["functions"].kind != Json::Kind::List)
    problems.push_back({1, 1, "the file has no list of \"functions\""});
  return file.lastLine;
}

const Json& nameOfFunction(const Json& function) {
  return function["func_magicname"].text.empty() ? function["rawname"] : function["func_magicname"];
}

const Json* tensorOfCast(const Json& item) {
  return item.kind == Json::Kind::List && !item.items.empty() ? item.items.data() : &item;
}

std::string elementOf(const Json& rawTensor) { return nameIn(kElements, rawTensor["datatype"], "datatype "); }
std::string layoutOf(const Json& rawTensor) { return nameIn(kLayouts, rawTensor["format"], "format "); }

std::optional<Shape> shapeOf(const Json& tensor) {
  const Json& sizes = tensor["shape"].kind == Json::Kind::Missing ? tensor["rawshape"] : tensor["shape"];
  if (sizes.kind != Json::Kind::List) return std::nullopt;
  Shape shape;
  for (const Json& size : sizes.items) shape.push_back(size.integer().value_or(kUnknownSize));
  return shape;
}

std::string memoryOf(const Json& tensor) {
  std::string now = nameIn(kMemories, tensor["mem_type"]["asis"], "mem");
  const std::string later = nameIn(kMemories, tensor["mem_type"]["tobe"], "mem");
  if (later.empty() || later == now) return now;
  return now.empty() ? later : now + "→" + later;
}

std::string typeText(std::string_view element, const std::optional<Shape>& shape) {
  std::string text(element);
  if (shape) text += " " + formatShape(*shape);
  return std::string(trim(text));
}

std::vector<Attribute> operationAttributes(const Json& operation) {
  std::vector<Attribute> attributes;
  for (const Json& item : operation.items) {
    if (item.key == "op_attr" && item.kind == Json::Kind::Object) {
      for (const Json& each : item.items) attributes.push_back({printable(each.key), each.compact()});
    } else if (isAmong(item.key, {"attr", "op_attr", "calleehash", "subgraphid"}) && !isBlankValue(item)) {
      attributes.push_back({item.key, item.compact()});
    }
  }
  return attributes;
}

std::vector<Attribute> tensorAttributes(const Json& tensor) {
  std::vector<Attribute> attributes;
  for (const Json& item : tensor.items) {
    if (isBlankValue(item)) continue;
    if (isAmong(item.key, {"dynoffset", "dynvalidshape"})) {
      attributes.push_back({item.key, expressionsText(item)});
    } else if (isAmong(item.key, {"offset", "validshape"}) ||
               (isAmong(item.key, {"mem_range", "life_range", "mem_id"}) && !isUnassigned(item))) {
      attributes.push_back({item.key, item.compact()});
    }
  }
  if (tensor["nodetype"].integer() == 2) attributes.push_back({"outcast", "true"});
  return attributes;
}

std::vector<Frame> framesOf(const Json& operation) {
  std::vector<Frame> frames;
  addFrame(operation["file"], operation["line"], frames);
  addFrame(operation["semantic_label"]["filename"], operation["semantic_label"]["lineno"], frames);
  return frames;
}

std::string labelOf(const Json& operation) {
  const Json& label = operation["semantic_label"];
  return label.kind == Json::Kind::String ? label.text : label["label"].text;
}

}  // namespace irnav::pypto
