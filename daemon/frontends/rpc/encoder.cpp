#include <msgpack.h>

#include <algorithm>

#include "frontends/rpc/codec.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::rpc {
namespace {

class Encoder {
 public:
  Encoder() {
    msgpack_packer_init(&packer_, &bytes_, [](void* bytes, const char* data, size_t size) {
      static_cast<std::string*>(bytes)->append(data, size);
      return 0;
    });
  }

  std::string take() { return std::move(bytes_); }

  Encoder& list(size_t size) {
    msgpack_pack_array(&packer_, size);
    return *this;
  }

  Encoder& add(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::Null:
        msgpack_pack_nil(&packer_);
        break;
      case Value::Kind::Bool:
        (value.flag() ? msgpack_pack_true : msgpack_pack_false)(&packer_);
        break;
      case Value::Kind::Integer:
        msgpack_pack_int64(&packer_, value.integer());
        break;
      case Value::Kind::Real:
        msgpack_pack_double(&packer_, value.real());
        break;
      case Value::Kind::String:
        addText(value.string());
        break;
      case Value::Kind::List:
        list(value.size());
        for (const Value& item : value.items()) add(item);
        break;
      case Value::Kind::Map:
        msgpack_pack_map(&packer_, value.size());
        for (const auto& [key, member] : value.members()) addText(key).add(member);
        break;
    }
    return *this;
  }

 private:
  Encoder& addText(std::string_view text) {
    std::string repaired;
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
      repaired = validUtf8(text);
      text = repaired;
    }
    msgpack_pack_str(&packer_, text.size());
    msgpack_pack_str_body(&packer_, text.data(), text.size());
    return *this;
  }

  std::string bytes_;
  msgpack_packer packer_{};
};

}  // namespace

std::string encode(const Value& value) { return Encoder().add(value).take(); }

std::string encodeRequest(int64_t id, std::string_view method, const Value& argument) {
  return Encoder().list(4).add(0).add(id).add(method).list(1).add(argument).take();
}

std::string encodeResult(const Value& id, const Value& result) {
  return Encoder().list(4).add(1).add(id).add({}).add(result).take();
}

std::string encodeFailure(const Value& id, const std::exception& error) {
  const int code = dynamic_cast<const BadRequest*>(&error) == nullptr ? 0 : 1;
  return Encoder().list(4).add(1).add(id).list(2).add(code).add(error.what()).add({}).take();
}

std::string encodeNotification(std::string_view method, const Value& argument) {
  return Encoder().list(3).add(2).add(method).list(1).add(argument).take();
}

}  // namespace irnav::rpc
