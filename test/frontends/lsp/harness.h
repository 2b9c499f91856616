#pragma once

#include <string>
#include <vector>

#include "frontends/lsp/codec.h"
#include "frontends/lsp/uri.h"
#include "testing/process.h"
#include "testing/testing.h"

namespace irnav::testing {

// Drives a real `irnav lsp`.
class LspClient {
 public:
  LspClient();  // not yet initialized
  explicit LspClient(std::string_view initializeJson);

  void notify(std::string_view method, const Value& parameters);
  lsp::Message nextReply();  // agrees to the server's requests, and keeps them with its notifications
  lsp::Message request(std::string_view method, const Value& parameters = {});
  Value result(std::string_view method, const Value& parameters);  // throws the error, if there is one
  Value await(std::string_view method);

  Value open(const std::string& path);  // gives the diagnostics
  Value open(const std::string& path, const std::string& text);
  Value change(const std::string& path, const std::string& text);
  void checkCleanExit();

  TempFolder temporary;  // the server's TMPDIR
  Process process;
  Value capabilities;
  std::vector<lsp::Message> received;

 private:
  lsp::Message next();

  lsp::Decoder decoder_{{.bytes = limits::kLspMessageBytes}};
  int64_t lastId_ = 1000;
};

Value document(const std::string& path);
Value at(const std::string& path, int line, int character);  // from 0
Value at(const Value& place);                                // a Fixture's marker, in bytes
Value linesIn(const std::string& path, int first, int end);

// "line:start-end", and "file name:line:start-end" for locations, from 0.
std::string spanOf(const Value& range);
std::vector<std::string> spansOf(const Value& locations);

}  // namespace irnav::testing
