#include "support/writer.h"

namespace irnav {
namespace {

class TreeWriter final : public Writer {
 public:
  Value take() { return std::move(root_); }

  void null() override { place({}); }
  void flag(bool value) override { place(value); }
  void integer(int64_t value) override { place(value); }
  void real(double value) override { place(value); }
  void text(std::string_view value) override { place(value); }
  void openList(size_t size) override { open_.emplace_back().mutableItems().reserve(size); }
  void closeList() override { close(); }
  void openMap(size_t /*size*/) override { open_.push_back(Value::map()); }
  void key(std::string_view name) override { open_.back().mutableMembers().emplace_back(name, Value()); }
  void closeMap() override { close(); }

 private:
  void place(Value value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().isList()) {
      open_.back().push(std::move(value));
    } else {
      open_.back().mutableMembers().back().second = std::move(value);
    }
  }

  void close() {
    Value container = std::move(open_.back());
    open_.pop_back();
    place(std::move(container));
  }

  std::vector<Value> open_;
  Value root_;
};

}  // namespace

void Writer::add(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::Null:
      return null();
    case Value::Kind::Bool:
      return flag(value.flag());
    case Value::Kind::Integer:
      return integer(value.integer());
    case Value::Kind::Real:
      return real(value.real());
    case Value::Kind::String:
      return text(value.string());
    case Value::Kind::List:
      openList(value.size());
      for (const Value& item : value.items()) add(item);
      return closeList();
    case Value::Kind::Map:
      openMap(value.size());
      for (const auto& [name, member] : value.members()) {
        key(name);
        add(member);
      }
      return closeMap();
  }
}

Writable writable(Value value) {
  return [value = std::move(value)](Writer& writer) { writer.add(value); };
}

Value valueFrom(const Writable& write) {
  TreeWriter writer;
  write(writer);
  return writer.take();
}

}  // namespace irnav
