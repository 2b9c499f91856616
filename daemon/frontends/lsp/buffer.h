// One version of an open document. Answers come from the disk, so all that matters is whether the two agree.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "frontends/lsp/file_text.h"

namespace irnav::lsp {

// Safe to use from many threads.
class Buffer {
 public:
  enum class State : uint8_t {
    Current,
    Outdated,  // it held the file's text, and then the file was rewritten
    Unsaved,
  };

  // Without a fingerprint, the text is not known.
  Buffer(std::string uri, std::optional<Fingerprint> fingerprint, bool isEdited)
      : uri_(std::move(uri)), fingerprint_(fingerprint), isEdited_(isEdited) {}

  const std::string& uri() const { return uri_; }  // as the editor spells it

  State compareWith(const FileText& file) {
    if (!fingerprint_) return isEdited_ ? State::Unsaved : State::Current;
    if (!file.isShownBy(*fingerprint_)) return wasCurrent_ ? State::Outdated : State::Unsaved;
    wasCurrent_ = true;
    return State::Current;
  }

  bool isEdited() const { return isEdited_; }
  bool claimWarning() { return !warned_.exchange(true); }

 private:
  std::string uri_;
  std::optional<Fingerprint> fingerprint_;
  bool isEdited_;
  std::atomic<bool> wasCurrent_ = false;
  std::atomic<bool> warned_ = false;
};

}  // namespace irnav::lsp
