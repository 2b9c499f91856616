// What tests share: Catch2 in either major version, scratch folders, marked-up dumps, and real ones.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/json.h"
#include "support/text.h"
#include "support/value.h"
#include "workspace/workspace.h"

template <>
struct Catch::StringMaker<irnav::Value> {
  static std::string convert(const irnav::Value& value) { return irnav::toJson(value); }
};

namespace irnav::testing {

// Deleted with everything in it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;
  // Makes the sub-folders in `name`, and returns the file's path.
  std::string write(std::string_view name, std::string_view text) const;

 private:
  std::string path_;
};

// Several small files in one string, with positions marked in the text:
//
//   //- 01_before_0001.ir
//     %3(x) = «cursor»PrimFunc_ReLU(%2)
//   //- 02_after_0002.ir
//     «target»%1(equiv_4_x) = PrimFunc_ReLU(%0)
//
// Text before the first `//-` goes to `00_stage_0000.ir`. A marker's name may repeat.
class Fixture : public TempFolder {
 public:
  explicit Fixture(std::string_view text);

  Value at(const std::string& marker) const;  // {path, line, column} of the first so named
  std::vector<std::string> places(const std::string& marker) const;  // of all, as placesOf gives them

 private:
  std::map<std::string, std::vector<Value>> markers_;
};

// Calls a method as a client would: on a workspace that the test program shares, or on the given one.
Value ask(std::string_view method, const Value& arguments);
Value ask(Workspace& workspace, std::string_view method, const Value& arguments);

// The answer as the command line prints it, with paths relative to `baseFolder`.
std::string askForText(std::string_view method, const Value& arguments, const std::string& baseFolder = {});

// The warnings that the call gives, one on each line.
std::string warningsOf(std::string_view method, const Value& arguments);

// The message of the error that the call throws, or "".
std::string errorOf(std::string_view method, const Value& arguments);

Value position(const std::string& path, int line, int column = 0);
std::vector<std::string> placesOf(const Value& locations);  // "file name:line:column"
std::vector<int> linesOf(const Value& locations);

std::string readFile(const std::string& path);
std::vector<std::string> filesUnder(const std::string& folder);  // at any depth, sorted

std::string sourcePath(std::string_view relative);  // in the checkout
std::string programPath();                          // the built irnav

// In a run that is bundled in examples/, such as example("lenet/dump"). Always there.
std::string example(std::string_view relative);

// In the corpus: corpusRun("gpt-2l/dump"), publicSample("fail-2023-mindocr"). Tests that use these carry the
// tag [.corpus], which hides them unless scripts/test finds the corpus.
std::string corpusRun(std::string_view relative = {});
std::string publicSample(std::string_view relative = {});

}  // namespace irnav::testing
