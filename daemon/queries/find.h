// The nodes that meet every condition, in one stage or in many.
#pragma once

#include "queries/common/lazy_list.h"
#include "queries/common/request.h"

namespace irnav {

struct FindArguments {
  Place at;
  std::vector<std::string> ops = {};
  std::string scope = {};
  std::optional<std::string> source = {};
  std::vector<std::string> attributes = {};
  std::vector<std::string> without = {};
  std::optional<Shape> shape = {};
  std::string name = {};
  std::string type = {};
  std::string format = {};
  bool allStages = false;
  uint32_t limit = 0;
  std::optional<std::string> cell = {};
  std::string text = {};
};

struct FoundNode : ChangingNode {
  std::string fullName = {};
  std::vector<std::string> chain = {};
  std::vector<Attribute> attributes = {};
  std::optional<std::string> stage = {};
};

// One stage's part of the list.
struct FoundInStage {
  StageInfo stage;
  StageId id = kNone;
  ContentId content = 0;
  Hash rows = 0;  // It is equal for stages whose nodes are the same, with the same sources.
  size_t first = 0;
  size_t count = 0;
  size_t found = 0;  // It is more than `count` where the list is cut.
};

struct FoundNodes : LazyList<FoundNode> {
  // These are set if several stages were searched.
  std::shared_ptr<const Folder> folder = {};
  std::vector<FoundInStage> stages = {};
};

namespace query {
FoundNodes find(Request& request, const FindArguments& arguments);
}

}  // namespace irnav
