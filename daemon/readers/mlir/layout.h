// Puts MLIR dumps in order: the tree of --mlir-print-ir-tree-dir, logs, Triton's cache folders, and numbered
// files side by side.
#pragma once

#include "readers/reader.h"

namespace irnav::mlir {

// As in builtin_module_m or func_func_f: dialect, operation and symbol.
bool isOperationFolder(std::string_view name);

FolderExtent extentOf(const std::string& path);
void arrange(const std::vector<DumpFile>& files, Folder& folder);

}  // namespace irnav::mlir
