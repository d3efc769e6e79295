#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include "core/io/varint.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// The envelope of a snapshot: a header with the format and a checksum, then one zstd frame. Neither side ever holds
// the whole of the uncompressed content.

namespace pbml::snapshot {

inline constexpr uint32_t kFormat = 2;
inline constexpr size_t kMaxNumberBytes = 10;

uint64_t checksum(std::string_view bytes);

class Writer {
 public:
  /// Bytes that are to be read again at once are not worth making small.
  enum class Aim : uint8_t { Small, Quick };

  explicit Writer(Aim aim = Aim::Small);

  void count(uint64_t number) {
    if (buffer_.size() - used_ < kMaxNumberBytes) flush();
    used_ = static_cast<size_t>(writeVarint(number, buffer_.data() + used_) - buffer_.data());
  }
  /// With the sign in the lowest bit, so that small negative numbers are short too.
  void integer(int64_t number) { count((static_cast<uint64_t>(number) << 1U) ^ static_cast<uint64_t>(number >> 63)); }
  /// Eight bytes, lowest first.
  void word(uint64_t bits);
  void text(std::string_view bytes);
  void raw(std::string_view bytes);

  std::string finish();

 private:
  void flush(bool last = false);

  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::vector<char> buffer_;
  size_t used_ = 0;
  std::string output_;
};

/// Every method throws `BadState` on bytes that a `Writer` did not write.
class Reader {
 public:
  /// Checks the header and the checksum. The bytes must outlive the reader.
  explicit Reader(std::string_view snapshot);

  uint32_t format() const { return format_; }

  uint64_t count() {
    if (const std::optional<uint64_t> number = readVarint([this] { return byte(); })) return *number;
    throwOverlong();
  }
  int64_t integer() {
    const uint64_t folded = count();
    return static_cast<int64_t>((folded >> 1U) ^ (0 - (folded & 1U)));
  }
  uint64_t word();
  /// A count, and that many bytes.
  std::string bytes();
  /// The same, and valid UTF-8.
  std::string text();
  /// At least one byte and at most `limit`, valid until the next call.
  std::string_view some(size_t limit);

  bool atEnd() { return next_ == end_ && !refill(); }

 private:
  uint8_t byte() {
    if (next_ == end_) demandMore();
    return static_cast<uint8_t>(*next_++);
  }
  bool refill();
  void demandMore();
  [[noreturn]] static void throwOverlong();

  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  std::string_view input_;
  uint32_t format_ = kFormat;
  bool frameEnded_ = false;
  std::vector<char> buffer_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

/// Checks the header and the checksum alone.
void checkEnvelope(std::string_view snapshot);
/// Whether two snapshots hold the same, even if different versions of zstd compressed them.
bool sameContent(std::string_view left, std::string_view right);

}  // namespace pbml::snapshot
