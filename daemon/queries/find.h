// The nodes that meet every condition, in one stage or in many.
#pragma once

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

namespace query {
Listing<FoundNode> find(Request& request, const FindArguments& arguments);
}

}  // namespace irnav
