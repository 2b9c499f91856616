#include "frontends/setup/bundle.h"

#include <zstd.h>

#include <memory>
#include <string>

#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

// The assembler defines these.
extern "C" const char kIrnavBundle[];  // NOLINT(modernize-avoid-c-arrays)
extern "C" const size_t kIrnavBundleSize;

namespace irnav {
namespace {

std::string decompressBundle() {
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer input = {kIrnavBundle, kIrnavBundleSize, 0};
  std::string bytes;
  for (size_t pending = 1; pending != 0;) {
    const size_t filled = bytes.size();
    bytes.resize(filled + ZSTD_DStreamOutSize());
    ZSTD_outBuffer output = {bytes.data(), bytes.size(), filled};
    pending = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(pending) != 0) throw Error("this copy of irnav is damaged: install it again");
    bytes.resize(output.pos);
  }
  return bytes;
}

}  // namespace

// The bundle is one line "SIZE NAME" for each file, an empty line, and then the files' bytes in that order.
std::vector<BundledFile> bundledFiles(std::string_view folder) {
  static const std::string bundle = decompressBundle();
  const std::string_view index = std::string_view(bundle).substr(0, bundle.find("\n\n"));
  std::vector<BundledFile> files;
  size_t offset = index.size() + 2;
  for (const std::string_view line : split(index, '\n')) {
    const size_t size = std::stoul(std::string(line));
    const std::string_view name = line.substr(line.find(' ') + 1);
    if (isInside(name, folder))
      files.push_back({relativePath(name, folder), std::string_view(bundle).substr(offset, size)});
    offset += size;
  }
  return files;
}

}  // namespace irnav
