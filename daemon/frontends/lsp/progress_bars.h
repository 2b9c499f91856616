// Work in progress, as the editor shows it. The editor must agree to a token before it hears of it, and the
// work may be over by then.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "support/value.h"

namespace irnav::lsp {

class ProgressBars {
 public:
  using Notify = std::function<void(std::string_view method, const Value& parameters)>;
  using Ask =
      std::function<void(std::string_view method, const Value& parameters, std::function<void(bool)>)>;

  ProgressBars(Notify notify, Ask ask) : notify_(std::move(notify)), ask_(std::move(ask)) {}

  // `work` is any name. `request` is the one to cancel from the bar, and `token` the editor's own, if any.
  struct Subject {
    std::string work;
    Value request;
    Value token;
  };
  void report(const Subject& subject, const std::string& what, size_t done, size_t total);
  void end(const std::string& work);

  Value requestOf(const Value& token) const;

 private:
  struct Bar {
    Value token;
    Value request;
    bool isShown = false;
  };

  void send(const Value& token, const Value& value) const;

  Notify notify_;
  Ask ask_;
  std::map<std::string, Bar> bars_;
  int64_t tokensMade_ = 0;
};

}  // namespace irnav::lsp
