#include "protocol/declare.h"

namespace irnav::wire {
namespace {

uint32_t bounded(const Value& number) {
  return static_cast<uint32_t>(std::min<int64_t>(number.integer(), INT32_MAX));
}

}  // namespace

void take(const Argument& argument, const Value& all, bool& flag) { flag = all[argument.name].flag(); }
void take(const Argument& argument, const Value& all, uint32_t& number) {
  number = bounded(all[argument.name]);
}
void take(const Argument& argument, const Value& all, int64_t& number) {
  number = all[argument.name].integer();
}
void take(const Argument& argument, const Value& all, double& number) { number = all[argument.name].real(); }
void take(const Argument& argument, const Value& all, std::string& text) {
  text = all[argument.name].string();
}
void take(const Argument& argument, const Value& all, Value& map) { map = all[argument.name]; }

void take(const Argument& argument, const Value& all, std::vector<std::string>& texts) {
  for (const Value& item : all[argument.name].items()) texts.push_back(item.string());
}

void take(const Argument& argument, const Value& all, Shape& shape) {
  for (const Value& size : all[argument.name].items()) shape.push_back(size.integer());
}

void take(const Argument& argument, const Value& all, Place& place) {
  const std::string& path = all[argument.name].string();
  place = argument.type == Argument::Type::Stage ? parsePlace(path)
                                                 : Place{path, bounded(all["line"]), bounded(all["column"])};
}

}  // namespace irnav::wire
