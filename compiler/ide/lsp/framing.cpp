#include "compiler/ide/lsp/framing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "compiler/input/world_files.hpp"

namespace pbml::lsp {
namespace {

/// Room for the largest source file, even if JSON has to escape every byte.
constexpr size_t kMaxMessageBytes = 8 * kMaxSourceBytes;
constexpr size_t kMaxHeaderBytes = 4096;

/// 0 if it has none that can be used. What is left of an earlier, broken message may come first.
size_t contentLength(std::string_view header) {
  constexpr std::string_view kField = "content-length:";
  std::string lower(header.substr(header.size() - std::min(header.size(), kMaxHeaderBytes)));
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  const size_t field = lower.rfind(kField);
  if (field == std::string::npos) return 0;
  const size_t digits = std::min(lower.find_first_not_of(' ', field + kField.size()), lower.size());
  size_t length = 0;
  std::from_chars(lower.data() + digits, lower.data() + lower.size(), length);
  return length <= kMaxMessageBytes ? length : 0;
}

}  // namespace

std::string frame(std::string_view body) { return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body); }

void FrameReader::feed(std::string_view bytes) { buffer_.erase(0, std::exchange(consumed_, 0)).append(bytes); }

std::optional<std::string> FrameReader::next() {
  if (!length_) {
    constexpr std::string_view kHeaderEnd = "\r\n\r\n";
    const std::string_view waiting = std::string_view(buffer_).substr(consumed_);
    const size_t end = waiting.find(kHeaderEnd);
    if (end == std::string_view::npos) {
      consumed_ += waiting.size() - std::min(waiting.size(), kMaxHeaderBytes);
      return std::nullopt;
    }
    length_ = contentLength(waiting.substr(0, end));
    consumed_ += end + kHeaderEnd.size();
  }
  if (buffer_.size() - consumed_ < *length_) return std::nullopt;
  std::string body = buffer_.substr(consumed_, *length_);
  consumed_ += body.size();
  length_.reset();
  return body;
}

}  // namespace pbml::lsp
