// Types as releases 1.0 to 2.10 print them, brought to one form.
#pragma once

#include <string>
#include <string_view>

#include "model/details.h"
#include "model/traits.h"

namespace irnav::mindspore {

// `: (inputs) -> (output)`. Return has no arrow, and so no output.
struct TypeLine {
  std::string_view inputs;
  std::string_view output;

  static TypeLine of(std::string_view line);
  bool empty() const { return inputs.empty() && output.empty(); }
};

// `<Tensor[Float32], (2, 3)>`, `<Tensor[Float32]x[const vector][2, 3]>` or `Tensor(F32)[2, 3]`.
struct AbstractType {
  // The same in every release, and without bookkeeping: `Tensor[Float32], (2, 3)`. Empty when not inferred.
  std::string canonical;
  TypeDetails details;

  static AbstractType of(std::string_view text);
  bool isMonad() const { return details.element == "UMonad" || details.element == "IOMonad"; }
  ValueKind kind() const;
};

// `<Float16xFracZ[const vector][72, 12, 16, 16]>`
bool isDeviceType(std::string_view text);
void addDeviceType(std::string_view text, TypeDetails& type);

// `S:[s1<[2,inf]|2N>, 8]`
void addSymbolicShape(std::string_view text, TypeDetails& type);

// The element type that a constant such as `I64(43)` stands for, or nothing. Some numbers have meant two
// types, and a dump does not state its release. Then the answer is `likely` if that is one of them, and else
// names both.
std::string typeNamedBy(std::string_view constant, std::string_view likely);

}  // namespace irnav::mindspore
