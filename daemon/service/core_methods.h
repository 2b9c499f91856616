#pragma once

#include <vector>

#include "service/method.h"

namespace irnav {

std::vector<Method> navigationMethods();  // definition, references
std::vector<Method> folderMethods();      // index, check
std::vector<Method> processMethods();     // hello, status, commands, render

}  // namespace irnav
