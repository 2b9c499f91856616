#include "readers/framework_paths.h"

#include <algorithm>
#include <array>
#include <string>

#include "support/text.h"

namespace irnav {
namespace {

constexpr std::array<std::string_view, 13> kFrameworks = {
    "mindspore", "pypto", "torch", "torch_npu",  "torch_mlir", "triton", "jax",
    "jaxlib",    "flax",  "keras", "tensorflow", "iree",       "mlir"};

// The folder's name alone is not enough, since people call their own projects `mindspore`.
bool isInMindSporeBuild(std::string_view path) {
  const size_t package = path.rfind("mindspore/");
  if (package == std::string_view::npos || (package > 0 && path[package - 1] != '/')) return false;
  const std::string_view inside = path.substr(package + std::string_view("mindspore/").size());
  constexpr std::array<std::string_view, 11> kParts = {"nn/",    "ops/",      "_extends/",     "common/",
                                                       "train/", "parallel/", "mint/",         "numpy/",
                                                       "boost/", "graph/",    "_checkparam.py"};
  return std::ranges::any_of(kParts, [&](std::string_view part) { return inside.starts_with(part); });
}

}  // namespace

bool isFrameworkPath(std::string_view path) {
  std::string plain(path);
  std::ranges::replace(plain, '\\', '/');
  for (const std::string_view packages : {"site-packages/", "dist-packages/"}) {
    const size_t at = plain.rfind(packages);
    if (at == std::string::npos) continue;
    std::string_view inside = std::string_view(plain).substr(at + packages.size());
    if (contains(inside, ".egg/")) inside.remove_prefix(inside.find('/') + 1);
    return std::ranges::find(kFrameworks, inside.substr(0, inside.find('/'))) != kFrameworks.end();
  }
  constexpr std::array<std::string_view, 4> kPython = {"/lib/python", "/lib64/python", "/Lib/", "<frozen "};
  return std::ranges::any_of(kPython, [&](std::string_view part) { return contains(plain, part); }) ||
         isInMindSporeBuild(plain);
}

}  // namespace irnav
