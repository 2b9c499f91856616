#include "frontends/lsp/progress_bars.h"

#include <fmt/format.h>

namespace irnav::lsp {

void ProgressBars::report(const Subject& subject, const std::string& what, size_t done, size_t total) {
  Value value = Value::map({{"kind", "report"},
                            {"message", fmt::format("{}: {} of {}", what, done, total)},
                            {"percentage", total == 0 ? 0 : 100 * done / total}});
  const auto [entry, isNew] = bars_.try_emplace(subject.work, Bar{subject.token, subject.request});
  Bar& bar = entry->second;
  if (!isNew) {
    if (bar.isShown) send(bar.token, value);
    return;
  }
  value.set("kind", "begin").set("title", "irnav").set("cancellable", !subject.request.isNull());
  if (!bar.token.isNull()) {
    bar.isShown = true;
    send(bar.token, value);
    return;
  }
  bar.token = fmt::format("irnav-{}", ++tokensMade_);
  const auto show = [this, work = subject.work, token = bar.token, value](bool agreed) {
    if (!agreed) return;
    send(token, value);
    if (const auto found = bars_.find(work); found != bars_.end() && found->second.token == token) {
      found->second.isShown = true;
    } else {
      send(token, Value::map({{"kind", "end"}}));
    }
  };
  ask_("window/workDoneProgress/create", Value::map({{"token", bar.token}}), show);
}

void ProgressBars::end(const std::string& work) {
  const auto bar = bars_.extract(work);
  if (bar && bar.mapped().isShown) send(bar.mapped().token, Value::map({{"kind", "end"}}));
}

Value ProgressBars::requestOf(const Value& token) const {
  for (const auto& [work, bar] : bars_) {
    if (bar.token == token) return bar.request;
  }
  return {};
}

void ProgressBars::send(const Value& token, const Value& value) const {
  notify_("$/progress", Value::map({{"token", token}, {"value", value}}));
}

}  // namespace irnav::lsp
