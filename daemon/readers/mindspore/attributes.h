#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irnav::mindspore {

struct AttributeText {
  std::string_view key;
  std::string_view value;
};
using AttributeTexts = std::vector<AttributeText>;

// Appends those of all the blocks after the operands: `{instance name: relu} primitive_attrs: {…}`.
void collectBlocks(std::string_view tail, AttributeTexts& attributes);

// Appends those of `key: value, key: value`, or with `=` as the separator. Stops at a stray closing bracket.
size_t collectList(std::string_view list, char separator, AttributeTexts& attributes);

// Whether the value names a node or a run, and so says nothing about what the node computes.
bool isIdentity(std::string_view key);

// As NodeTraits::attributes.
std::string comparableAttributes(const AttributeTexts& attributes);

}  // namespace irnav::mindspore
