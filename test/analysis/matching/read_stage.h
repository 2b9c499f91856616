// Reads MindSpore stages for tests that call the matcher directly, without a workspace.
#pragma once

#include <string>
#include <string_view>

#include "readers/mindspore/mindspore_reader.h"

namespace irnav::testing {

struct ReadStage {
  explicit ReadStage(const Source& text)
      : dump(mindsporeReader().scan(text, Task())),
        traits(mindsporeReader().readTraits(text, dump, Task())) {}

  Program program() const { return {dump, traits}; }

  Dump dump;
  Traits traits;
};

// A stage whose entry graph `@net(x, y)` has this body.
inline ReadStage stageWithBody(std::string_view body) {
  return ReadStage(Source::fromText(
      "# IR entry: @net_1\n%para1_x: <Tensor[Float32], (2)>\n%para2_y: <Tensor[Float32], (2)>\n\n"
      "subgraph @net_1() {\n" +
      std::string(body) + "}\n"));
}

}  // namespace irnav::testing
