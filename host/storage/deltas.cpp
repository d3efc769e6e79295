#include "host/storage/deltas.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>

namespace pbml::storage {

std::string compress(std::string_view content, std::string_view base) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  if (!base.empty()) {
    // The quick levels remember too little to find their way back into a long base by themselves.
    constexpr int kSmallestWindowLog = 10;
    const int windowLog = std::max(static_cast<int>(std::bit_width(base.size() + content.size())), kSmallestWindowLog);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, windowLog);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
    ZSTD_CCtx_refPrefix(context.get(), base.data(), base.size());
  }
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

std::optional<std::string> decompress(std::string_view frame, std::string_view base) {
  // No block of a frame is shorter than 4 bytes, and the codes for an unknown size are larger than any size.
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > frame.size() / 4 * ZSTD_BLOCKSIZE_MAX) return std::nullopt;
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  if (!base.empty()) ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size());
  std::string content(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), content.data(), size, frame.data(), frame.size()) != size) return std::nullopt;
  return content;
}

bool DeltaSeries::tryToAdd(size_t bytes) {
  // Deltas grow as the game drifts from the base. The series is cheapest if it ends when the next delta would raise
  // its average size. One that saves less than half is not worth the second frame.
  const auto size = static_cast<int64_t>(bytes);
  if (size * (deltas + 1) > baseBytes + deltaBytes || 2 * size > baseBytes) return false;
  ++deltas;
  deltaBytes += size;
  return true;
}

}  // namespace pbml::storage
