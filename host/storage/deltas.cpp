#include "host/storage/deltas.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>

namespace pbml::storage {
namespace {

/// The codes for an unknown size are larger than any size.
size_t sizeOfContent(std::string_view frame) { return ZSTD_getFrameContentSize(frame.data(), frame.size()); }

}  // namespace

std::string compress(std::string_view content, std::string_view base) {
  // Making a context costs more than compressing a small report.
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_and_parameters);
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
  // No block of a frame is shorter than 4 bytes.
  const size_t size = sizeOfContent(frame);
  if (size > frame.size() / 4 * ZSTD_BLOCKSIZE_MAX) return std::nullopt;
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_and_parameters);
  if (!base.empty()) ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size());
  std::string content(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), content.data(), size, frame.data(), frame.size()) != size) return std::nullopt;
  return content;
}

std::optional<std::string> PackedText::unpack() const {
  const std::optional<std::string> whole = base.empty() ? "" : decompress(base);
  return whole ? decompress(frame, *whole) : std::nullopt;
}

size_t PackedText::size() const { return sizeOfContent(frame); }

bool mayMakeGoodDelta(size_t contentBytes, size_t baseBytes) {
  // What has grown by half brings more that is new than `tryToAdd` allows.
  return baseBytes <= kMaxDeltaContentBytes && contentBytes <= baseBytes + baseBytes / 2;
}

PackedText pack(std::string_view text, const std::optional<PackedText>& earlier) {
  // A large text that changed too much in one turn will most likely do so again, and trying takes long.
  constexpr size_t kLargeText = size_t{64} << 10U;
  constexpr int64_t kTurnsWithoutTrying = 4;
  DeltaSeries series = earlier ? earlier->series : DeltaSeries();
  if (!earlier || text.size() > kMaxDeltaContentBytes) return {compress(text)};
  if (series.deltas < 0) return {compress(text), {}, {.deltas = series.deltas + 1}};

  const std::string& baseFrame = earlier->base.empty() ? earlier->frame : earlier->base;
  series.baseBytes = std::ssize(baseFrame);
  const bool isWorthTrying = mayMakeGoodDelta(text.size(), sizeOfContent(baseFrame));
  const std::optional<std::string> base = isWorthTrying ? decompress(baseFrame) : std::nullopt;
  std::string delta = base ? compress(text, *base) : "";
  if (!delta.empty() && series.tryToAdd(delta.size())) return {std::move(delta), baseFrame, series};
  return {compress(text), {}, {.deltas = series.deltas == 0 && text.size() > kLargeText ? -kTurnsWithoutTrying : 0}};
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
