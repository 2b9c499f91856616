#include "frontends/cli/memory_limit.h"

#include <cstdlib>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {

size_t memoryLimit(const Value& arguments) {
  const char* variable = std::getenv("IRNAV_MEMORY_LIMIT");
  std::string text = arguments[kMemoryLimitOption.name].string();
  if (text.empty() && variable != nullptr) text = variable;
  if (text.empty()) return limits::kDefaultMemoryBytes;

  const size_t digits = countDigits(text);
  const int64_t number = parseInteger(std::string_view(text).substr(0, digits)).value_or(0);
  const std::string unit = lowerCase(trim(std::string_view(text).substr(digits)));
  int shift = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || (shift > 0 && unit == prefix + "ib");
    if (matches && number > 0 && number <= (INT64_MAX >> shift)) return static_cast<size_t>(number) << shift;
    shift += 10;
  }
  throw BadRequest("the memory limit '" + text + "' is not a size such as 500M or 2G");
}

}  // namespace irnav
