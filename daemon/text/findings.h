// The findings of `verify` as people read them. `explain` shows some too.
#pragma once

#include "queries/verify.h"
#include "text/page.h"

namespace irnav {

// `operands`, `slice`, `collective` or `transfer`.
std::string_view ruleOf(const Finding& finding);

// One sentence that stands alone, as in an editor's list of problems.
std::string messageOf(const Finding& finding);

// What stands below a finding's first line: its source, and a table where it has one.
void writeEvidence(const Finding& finding, Page& page);

}  // namespace irnav
