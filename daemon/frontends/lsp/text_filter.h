// Editors send a whole dump when they open it. This takes the value of each "text" key out of a JSON message
// as it streams by, and keeps only its fingerprint, so a 50 MB file costs no memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frontends/lsp/fingerprint.h"

namespace irnav::lsp {

class TextFilter {
 public:
  void add(std::string_view bytes);

  const std::string& json() const { return json_; }                               // with "" for each text
  const std::optional<Fingerprint>& fingerprint() const { return fingerprint_; }  // of the last text

 private:
  enum class State : uint8_t { Outside, InString, AfterBackslash, InText };

  void copy(char byte);
  bool isAtTextValue() const;
  std::string_view takeText(std::string_view bytes);
  void unescape();

  State state_ = State::Outside;
  std::string json_;
  std::string escape_;   // the escape sequence that is being read
  std::string units_;    // UTF-16 from \u escapes; a high surrogate waits here
  std::string decoded_;  // since the start of this add()
  Fingerprinter fingerprinter_;
  std::optional<Fingerprint> fingerprint_;
};

}  // namespace irnav::lsp
