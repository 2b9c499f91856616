#include "protocol/fields.h"

#include <algorithm>

namespace irnav::wire {

Fullness fullnessOf(const Value& value) {
  if (value.isNull()) return Fullness::Unknown;
  const bool isEmpty = (value.isString() || value.isList()) && value.string().empty() && value.size() == 0;
  return isEmpty || value == Value(false) ? Fullness::Blank : Fullness::Full;
}

void Record::write(const void* object, Writer& writer, size_t omitted) const {
  writer.openMap(writer.needsMapSizes() ? writeKeys(object, nullptr) + (omitted > 0 ? 1 : 0) : 0);
  writeKeys(object, &writer);
  if (omitted > 0) {
    writer.key("omitted");
    encode(omitted, writer);
  }
  writer.closeMap();
}

size_t Record::writeKeys(const void* object, Writer* writer) const {
  size_t count = 0;
  for (const Base& base : bases) count += base.record->writeKeys(base.within(object), writer);
  for (const Key& key : keys) count += key.write(key, object, writer) ? 1 : 0;
  return count;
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
