// The memory that is alive at each kernel, as a picture. Where several kernels share a column, it shows the
// highest, so the peak is never lost.
#pragma once

#include "queries/symptoms/memory.h"
#include "text/page.h"

namespace irnav {

void writeCurve(const MemoryReport& report, Page& page);
void writeCurveAsSvg(const MemoryReport& report, Page& page);

}  // namespace irnav
