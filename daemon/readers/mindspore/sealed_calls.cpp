#include "readers/mindspore/sealed_calls.h"

#include "readers/mindspore/attributes.h"
#include "readers/mindspore/brackets.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr std::string_view kFusedKernel = "GraphKernel_";

}  // namespace

bool isSealedCall(std::string_view op) {
  return op == "CallInline" || op == "PartialInline" || op.starts_with(kFusedKernel);
}

std::string_view sealedCalleeIn(std::string_view tail) {
  AttributeTexts attributes;
  collectBlocks(tail, attributes);
  for (const auto& [key, value] : attributes) {
    if (key == "func_graph" || key == "kernel_graph") return unwrapped(value, '"', '"');
  }
  return {};
}

std::vector<std::string_view> operatorsFusedIn(std::string_view op) {
  if (!consume(op, kFusedKernel)) return {};
  std::vector<std::string_view> words = split(op, '_');
  // The other words, such as `fusion` and `split`, say which pass made the kernel.
  std::erase_if(words, [](std::string_view word) { return word.empty() || word[0] < 'A' || word[0] > 'Z'; });
  return words;
}

}  // namespace irnav::mindspore
