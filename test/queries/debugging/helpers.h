#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/shape.h"
#include "testing/testing.h"

namespace irnav::testing {

using Lines = std::vector<int>;
using Words = std::vector<std::string>;

inline Value at(const std::string& path) { return Value::map({{"path", path}}); }

inline std::string shapeText(const Value& shape) {
  Shape sizes;
  for (const Value& size : shape.items()) sizes.push_back(size.integer());
  return shape.isList() ? formatShape(sizes) : "";
}

inline Words textsOf(const Value& items, std::string_view key) {
  Words texts;
  for (const Value& item : items.items()) texts.push_back(item[key].string());
  return texts;
}

inline Value itemAtLine(const Value& items, int line) {
  const auto found =
      std::ranges::find(items.items(), Value(line), [](const Value& item) { return item["line"]; });
  return found == items.items().end() ? Value() : *found;
}

inline Lines sortedLinesOf(const Value& items) {
  Lines lines = linesOf(items);
  std::ranges::sort(lines);
  return lines;
}

inline bool has(const Words& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

inline std::string fileAndLine(const Value& frame) {
  const std::string& path = frame["path"].string();
  return path.substr(path.find_last_of("/\\") + 1) + ":" + std::to_string(frame["line"].integer());
}

inline std::string lenetKernels() { return example("lenet/dump/graph_build_0_0136.ir"); }
inline std::string controlFlow() { return example("control-flow/dump/01_type_inference_0001.ir"); }

}  // namespace irnav::testing
