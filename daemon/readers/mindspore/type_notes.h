// Sentences that explain what MindSpore's device layouts and symbolic shapes mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irnav::mindspore {

// Both add to `notes`, unless there is nothing to say.
void explainLayout(std::string_view format, std::vector<std::string>& notes);
void explainSymbols(std::string_view symbolicShape, std::vector<std::string>& notes);

}  // namespace irnav::mindspore
