// Ways of looking at a whole stage, or at the part of it that fits a screen.
#pragma once

#include "service/method.h"

namespace irnav {

Method showMethod();
Method outlineMethod();
Method tokensMethod();

}  // namespace irnav
