#pragma once

#include <string_view>

namespace irnav {

// Whether a source path lies in a framework that compiles models, or in Python's own library. All other code
// is the user's, also if it was installed as a package: that may be the model itself.
bool isFrameworkPath(std::string_view path);

}  // namespace irnav
