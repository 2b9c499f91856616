#include "readers/mlir/surroundings.h"

#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

// Only those of which it is known that they are isolated: the text does not say so.
bool startsFunction(std::string_view text) {
  text = trimLeft(text);
  consume(text, "\"");
  return (consume(text, "func.func") || consume(text, "llvm.func")) &&
         (text.starts_with(' ') || text.starts_with('"'));
}

}  // namespace

std::optional<Section> functionUpTo(const Source& stage, uint32_t line, const Task& task) {
  constexpr uint32_t kLinesBelow = 64;  // in which a statement may yet open a region
  std::optional<Section> function;
  LineReader reader(stage, task);
  for (Line each; reader.next(each) && each.number < uint64_t{line} + kLinesBelow;) {
    if (each.number <= line && startsFunction(each.text))
      function = Section{.begin = each.offset, .firstLine = each.number};
  }
  if (function) function->end = reader.offset();
  return function;
}

}  // namespace irnav::mlir
