// A new process overwrites some files of a used folder and deletes none, so only times tell which run left
// what. Copying sets new times, in an order of its own, so times are believed only where they rise from stage
// to stage.
#pragma once

#include <cstdint>

#include "model/folder.h"

namespace irnav {

// File systems keep times coarsely, and one run writes its files in no exact order.
constexpr int64_t kSurelyLaterNs = 2'000'000'000;

// Whether the latest process in the folder began to compile after that time, and got past its first stage.
bool startedAfter(const Folder& folder, int64_t timeNs);

// The stages that the latest process did not write.
size_t leftoverStages(const Folder& folder);

}  // namespace irnav
