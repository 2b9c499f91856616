#include <msgpack.h>

#include <algorithm>

#include "frontends/rpc/codec.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::rpc {
namespace {

class Encoder final : public Writer {
 public:
  // Without a sink, it keeps all the bytes for take().
  explicit Encoder(ByteSink sink = {}) : sink_(std::move(sink)) {
    msgpack_packer_init(&packer_, &bytes_, [](void* bytes, const char* data, size_t size) {
      static_cast<std::string*>(bytes)->append(data, size);
      return 0;
    });
  }

  std::string take() { return std::move(bytes_); }

  Encoder& list(size_t size) {
    openList(size);
    return *this;
  }
  Encoder& with(const Value& value) {
    add(value);
    return *this;
  }

  void null() override { msgpack_pack_nil(&packer_); }
  void flag(bool value) override { (value ? msgpack_pack_true : msgpack_pack_false)(&packer_); }
  void integer(int64_t value) override { msgpack_pack_int64(&packer_, value); }
  void real(double value) override { msgpack_pack_double(&packer_, value); }
  void openList(size_t size) override { msgpack_pack_array(&packer_, size); }
  bool needsMapSizes() const override { return true; }
  void openMap(size_t size) override { msgpack_pack_map(&packer_, size); }
  void key(std::string_view name) override { text(name); }

  void text(std::string_view value) override {
    std::string repaired;
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte >= 0x80; })) {
      repaired = validUtf8(value);
      value = repaired;
    }
    msgpack_pack_str(&packer_, value.size());
    msgpack_pack_str_body(&packer_, value.data(), value.size());
    if (!sink_ || bytes_.size() < kPieceBytes) return;
    sink_(bytes_);
    bytes_.clear();
  }

 private:
  ByteSink sink_;
  std::string bytes_;
  msgpack_packer packer_{};
};

}  // namespace

std::string encode(const Value& value) { return Encoder().with(value).take(); }

std::string encodeRequest(int64_t id, std::string_view method, const Value& argument) {
  return Encoder().list(4).with(0).with(id).with(method).list(1).with(argument).take();
}

std::string encodeResult(const Value& id, const Value& result) {
  return Encoder().list(4).with(1).with(id).with({}).with(result).take();
}

Parcel packResult(const Value& id, const Writable& result) {
  Parcel parcel;
  Encoder encoder([&](std::string_view bytes) { parcel.append(bytes); });
  result(encoder.list(4).with(1).with(id).with({}));
  parcel.append(encoder.take());
  return parcel;
}

std::string encodeFailure(const Value& id, const std::exception& error) {
  const int code = dynamic_cast<const BadRequest*>(&error) == nullptr ? 0 : 1;
  return Encoder().list(4).with(1).with(id).list(2).with(code).with(error.what()).with({}).take();
}

std::string encodeNotification(std::string_view method, const Value& argument) {
  return Encoder().list(3).with(2).with(method).list(1).with(argument).take();
}

}  // namespace irnav::rpc
