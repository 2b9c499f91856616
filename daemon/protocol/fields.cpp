#include "protocol/fields.h"

#include <algorithm>

namespace irnav::wire {
namespace {

bool isBlankValue(const Value& value) {
  if (value.kind() == Value::Kind::Bool) return !value.flag();
  return (value.isString() || value.isList()) && value.string().empty() && value.size() == 0;
}

}  // namespace

void Record::write(const void* object, Value::Map& members) const {
  for (const Base& base : bases) base.record->write(base.within(object), members);
  for (const Key& key : keys) {
    Value value = key.read(object);
    const bool isKnown = !value.isNull() && (key.isOptional || !isBlankValue(value));
    if (isKnown || key.presence == kAlways) members.emplace_back(key.name, std::move(value));
  }
}

std::string Record::mention(Records& mentioned) const {
  if (std::ranges::find(mentioned, this) == mentioned.end()) {
    mentioned.push_back(this);
    for (const Base& base : bases) base.record->mention(mentioned);
    for (const Key& key : keys) key.type(mentioned);
  }
  return std::string(name);
}

}  // namespace irnav::wire
