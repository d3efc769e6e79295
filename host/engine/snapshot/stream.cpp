#include "host/engine/snapshot/stream.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include <fmt/format.h>
#include "core/text/utf8.hpp"
#include "host/engine/snapshot/errors.hpp"

namespace pbml::snapshot {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied as they lie in memory");

constexpr std::string_view kMagic = "PbMLsnap";
constexpr size_t kFormatOffset = kMagic.size();
constexpr size_t kChecksumOffset = kFormatOffset + sizeof(uint32_t);
constexpr size_t kHeaderBytes = kChecksumOffset + sizeof(uint64_t);

constexpr size_t kBlockBytes = size_t{128} << 10U;
constexpr int kCompressionLevel = 1;

template <typename Number>
Number headerField(std::string_view snapshot, size_t offset) {
  Number number = 0;
  std::memcpy(&number, snapshot.data() + offset, sizeof number);
  return number;
}

}  // namespace

uint64_t checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Writer::Writer(Aim aim) : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx), buffer_(kBlockBytes), output_(kMagic) {
  if (!compressor_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel,
                         aim == Aim::Small ? kCompressionLevel : ZSTD_minCLevel());
  output_.resize(kHeaderBytes);
}

void Writer::word(uint64_t bits) {
  if (buffer_.size() - used_ < sizeof bits) flush();
  std::memcpy(buffer_.data() + used_, &bits, sizeof bits);
  used_ += sizeof bits;
}

void Writer::text(std::string_view bytes) {
  count(bytes.size());
  raw(bytes);
}

void Writer::raw(std::string_view bytes) {
  while (!bytes.empty()) {
    if (used_ == buffer_.size()) flush();
    const size_t copied = bytes.copy(buffer_.data() + used_, buffer_.size() - used_);
    used_ += copied;
    bytes.remove_prefix(copied);
  }
}

void Writer::flush(bool last) {
  ZSTD_inBuffer input{buffer_.data(), used_, 0};
  size_t unflushed = 0;
  do {
    const size_t filled = output_.size();
    output_.resize(filled + ZSTD_compressBound(used_));
    ZSTD_outBuffer output{output_.data(), output_.size(), filled};
    unflushed = ZSTD_compressStream2(compressor_.get(), &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(unflushed) != 0) throw std::bad_alloc();
    output_.resize(output.pos);
  } while (input.pos < input.size || (last && unflushed != 0));
  used_ = 0;
}

std::string Writer::finish() {
  flush(true);
  const uint64_t sum = checksum(std::string_view(output_).substr(kHeaderBytes));
  std::memcpy(output_.data() + kFormatOffset, &kFormat, sizeof kFormat);
  std::memcpy(output_.data() + kChecksumOffset, &sum, sizeof sum);
  return std::move(output_);
}

void checkEnvelope(std::string_view snapshot) {
  if (snapshot.size() < kHeaderBytes || !snapshot.starts_with(kMagic)) throw BadState("it is not a snapshot");
  const auto format = headerField<uint32_t>(snapshot, kFormatOffset);
  if (format > kFormat) {
    throw NewerFormat(fmt::format("it has format {}, and this release reads formats up to {}", format, kFormat));
  }
  if (format == 0 || headerField<uint64_t>(snapshot, kChecksumOffset) != checksum(snapshot.substr(kHeaderBytes))) {
    throw BadState("its checksum is wrong");
  }
}

Reader::Reader(std::string_view snapshot) : decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx), buffer_(kBlockBytes) {
  if (!decompressor_) throw std::bad_alloc();
  checkEnvelope(snapshot);
  input_ = snapshot.substr(kHeaderBytes);
  format_ = headerField<uint32_t>(snapshot, kFormatOffset);
}

uint64_t Reader::word() {
  uint64_t bits = 0;
  if (static_cast<size_t>(end_ - next_) >= sizeof bits) {
    std::memcpy(&bits, next_, sizeof bits);
    next_ += sizeof bits;
    return bits;
  }
  for (unsigned shift = 0; shift < 64; shift += 8) bits |= uint64_t{byte()} << shift;
  return bits;
}

std::string Reader::bytes() {
  // The length is not trusted with an allocation: the text grows only as its bytes arrive.
  const uint64_t length = count();
  std::string read;
  while (read.size() < length) read += some(length - read.size());
  return read;
}

std::string Reader::text() {
  std::string read = bytes();
  if (!isValidUtf8(read)) throw BadState("a string is not UTF-8");
  return read;
}

std::string_view Reader::some(size_t limit) {
  if (next_ == end_) demandMore();
  const std::string_view bytes(next_, std::min(limit, static_cast<size_t>(end_ - next_)));
  next_ += bytes.size();
  return bytes;
}

bool Reader::refill() {
  ZSTD_outBuffer output{buffer_.data(), buffer_.size(), 0};
  while (output.pos == 0 && !frameEnded_) {
    ZSTD_inBuffer input{input_.data(), input_.size(), 0};
    const size_t wanted = ZSTD_decompressStream(decompressor_.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) throw BadState(fmt::format("zstd says: {}", ZSTD_getErrorName(wanted)));
    input_.remove_prefix(input.pos);
    frameEnded_ = wanted == 0;
    if (!frameEnded_ && input.pos == 0 && output.pos == 0) throw BadState("it is cut short");
  }
  if (frameEnded_ && !input_.empty()) throw BadState("it goes on after its end");
  next_ = buffer_.data();
  end_ = next_ + output.pos;
  return output.pos != 0;
}

void Reader::demandMore() {
  if (!refill()) throw BadState("it is cut short");
}

void Reader::throwOverlong() { throw BadState("a number is too long"); }

bool sameContent(std::string_view left, std::string_view right) {
  if (left == right) return true;
  Reader leftReader(left);
  Reader rightReader(right);
  while (!leftReader.atEnd()) {
    for (std::string_view rest = leftReader.some(kBlockBytes); !rest.empty();) {
      if (rightReader.atEnd()) return false;
      const std::string_view piece = rightReader.some(rest.size());
      if (!rest.starts_with(piece)) return false;
      rest.remove_prefix(piece.size());
    }
  }
  return rightReader.atEnd();
}

}  // namespace pbml::snapshot
