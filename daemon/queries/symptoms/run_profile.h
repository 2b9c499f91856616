// Finds a run's profile, reads it, and joins its kernels to their nodes.
#pragma once

#include "model/kernel_times.h"
#include "queries/common/kernel_graphs.h"
#include "queries/common/run_files.h"

namespace irnav {

struct RunProfile {
  std::string folder;
  std::optional<int64_t> rank;
  int64_t modifiedNs = 0;
  std::shared_ptr<const KernelTimes> times;
  double total = 0;

  // How much longer than the later calls a kernel's first took, if that is far longer and matters to the
  // whole.
  double warmUpOf(size_t kernel) const;
};

// Of several profiles it takes the newest of that rank, or else of the lowest. Unreadable files become
// warnings.
std::optional<RunProfile> profileAmong(Request& request, const RunFiles& files,
                                       std::optional<int64_t> rank = {});

// The node of each kernel of the profile. All are left out where the few that match can only be chance.
std::vector<std::optional<KernelNode>> nodesOfProfile(Request& request, const RunProfile& profile,
                                                      KernelGraphs& graphs);

}  // namespace irnav
