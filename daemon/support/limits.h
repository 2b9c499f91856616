// Every limit in one place. docs/limits.md lists them beside the largest values seen in real dumps.
#pragma once

#include <cstddef>
#include <cstdint>

namespace irnav::limits {

constexpr size_t kMiB = size_t{1} << 20;

constexpr uint64_t kFileBytes = 2048 * kMiB;
constexpr uint64_t kUtf16FileBytes = 256 * kMiB;   // held in memory, as UTF-8
constexpr uint64_t kPastedFileBytes = 256 * kMiB;  // held in memory, tidied
constexpr size_t kLineBytes = 8 * kMiB;
constexpr size_t kStatementBytes = 12 * kMiB;
constexpr size_t kStatementLexemes = 1000000;  // also the values in one JSON record
constexpr size_t kStagesPerFile = 500000;
constexpr size_t kLogPreambleBytes = kMiB;   // searched for a log's first dump
constexpr size_t kProducerLinks = 32000000;  // in one stage: each use of a tensor, times its producers
constexpr size_t kNestingDepth = 256;
constexpr size_t kUnfoldedNodes = 1000000;  // run to compute shapes, beyond one run of each
constexpr size_t kProblemsPerFile = 1000;
constexpr size_t kFolderEntries = 50000;
constexpr size_t kEntriesPerRank = 2000;  // are allowed on top for each folder of a rank,
constexpr size_t kJobEntries = 2000000;   // up to this many
constexpr size_t kTensorsPerStep = 1000000;
constexpr size_t kColumnMajorBytes = 64 * kMiB;  // of a tensor that is compared with one in the other order
constexpr size_t kHoveredTensorBytes = 64 * kMiB;
constexpr size_t kFolderDepth = 8;
constexpr size_t kMessageBytes = kMiB;
constexpr size_t kLspMessageBytes = 512 * kMiB;  // Helix sends whole files on opening them
constexpr size_t kMessageValues = 32768;
constexpr size_t kRequestsInFlight = 256;
constexpr size_t kClients = 256;
constexpr size_t kOpenDocuments = 4096;
constexpr size_t kSubscriptions = 64;  // of one client
constexpr size_t kResultItems = 100000;
constexpr size_t kPictureBoxes = 300;
constexpr size_t kPictureArrows = 700;
constexpr int kLayoutSeconds = 60;
constexpr size_t kDefaultMemoryBytes = 1024 * kMiB;
constexpr size_t kSharedWorkBytes = 32 * kMiB;   // over the memory limit, until long requests take turns
constexpr size_t kUnreadReplyBytes = 32 * kMiB;  // of all clients, compressed

}  // namespace irnav::limits
