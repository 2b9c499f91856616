#include "frontends/lsp/text_print.h"

#include <algorithm>

namespace irnav::lsp {

void TextPrinter::add(std::string_view bytes) {
  if (digester_.bytesAdded() == 0) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of("\xEF\xBB\xBF\r"), bytes.size()));
  }
  while (!bytes.empty()) {
    const size_t end = std::min(bytes.find('\r'), bytes.size());
    addWithoutReturns(bytes.substr(0, end));
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
}

void TextPrinter::addWithoutReturns(std::string_view bytes) {
  const std::string_view text = bytes.substr(0, bytes.find_last_not_of('\n') + 1);
  if (!text.empty()) {
    lineEnds_ += heldLineEnds_ + static_cast<uint64_t>(std::ranges::count(text, '\n'));
    for (; heldLineEnds_ > 0; --heldLineEnds_) digester_.add("\n");
    digester_.add(text);
  }
  heldLineEnds_ += bytes.size() - text.size();
}

TextPrint TextPrinter::print() const {
  return {digester_.digest(), digester_.bytesAdded() == 0 ? 0 : lineEnds_ + 1};
}

TextPrint printOf(std::string_view text) {
  TextPrinter printer;
  printer.add(text);
  return printer.print();
}

}  // namespace irnav::lsp
