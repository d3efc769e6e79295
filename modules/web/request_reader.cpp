#include "modules/web/request_reader.hpp"

#include <algorithm>
#include <boost/beast/core/string.hpp>
#include <charconv>
#include <cstdint>
#include <limits>
#include <utility>

namespace pbml::web {
namespace {

namespace http = boost::beast::http;

constexpr size_t kMaxHeadBytes = size_t{32} << 10U;
constexpr size_t kMaxTargetBytes = size_t{8} << 10U;

/// A `%` without two hexadecimal digits stands for itself.
std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escaped =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return decoded;
}

/// The text before the first `separator`, and the text after it.
std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

/// Of several values for one name, the first counts.
std::map<std::string, std::string> parseQuery(std::string query) {
  std::ranges::replace(query, '+', ' ');
  std::map<std::string, std::string> values;
  for (std::string_view rest = query; !rest.empty();) {
    const auto [pair, others] = splitAt(rest, '&');
    const auto [name, value] = splitAt(pair, '=');
    if (!name.empty()) values.emplace(percentDecoded(name), percentDecoded(value));
    rest = others;
  }
  return values;
}

/// Beast has one error for a length that is no number and for one that has too many digits.
bool statesHugeLength(std::string_view head) {
  while (!head.empty()) {
    const auto [line, others] = splitAt(head, '\n');
    auto [name, value] = splitAt(line, ':');
    if (boost::beast::iequals({name.data(), name.size()}, "Content-Length")) {
      value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
      int64_t length = 0;
      return !value.starts_with('-') &&
             std::from_chars(value.data(), value.data() + value.size(), length).ec == std::errc::result_out_of_range;
    }
    head = others;
  }
  return false;
}

}  // namespace

RequestReader::RequestReader(size_t maxBodyBytes) : maxBodyBytes_(maxBodyBytes), allowance_(kMaxHeadBytes) {
  parser_.header_limit(kMaxHeadBytes);
  // The length is judged in `expectBody`, after the site has had its say.
  parser_.body_limit(std::numeric_limits<uint64_t>::max());
}

bool RequestReader::feed(std::string_view bytes) {
  received_ += bytes;
  const auto isWhole = [&] { return inBody_ ? parser_.is_done() : parser_.is_header_done(); };
  const size_t end = std::min(received_.size(), allowance_);
  while (!refusal_ && !isWhole() && parsed_ < end) {
    boost::beast::error_code error;
    parsed_ += parser_.put(boost::asio::const_buffer(received_.data() + parsed_, end - parsed_), error);
    if (error == http::error::need_more) break;
    if (error) refusal_ = statusFor(error);
  }
  if (parser_.get().target().size() > kMaxTargetBytes) refusal_ = 414;
  if (!refusal_ && !isWhole() && end == allowance_) refusal_ = 400;
  return refusal_ || isWhole();
}

int RequestReader::statusFor(boost::beast::error_code error) const {
  if (error == http::error::body_limit) return 413;
  if (error == http::error::bad_content_length) return statesHugeLength(received_) ? 413 : 411;
  return 400;
}

void RequestReader::expectBody() {
  inBody_ = true;
  // Chunks take more room than what they carry.
  allowance_ = parsed_ + 2 * maxBodyBytes_;
  parser_.body_limit(maxBodyBytes_);
  const auto length = parser_.content_length();
  if (parser_.get().count(http::field::content_encoding) > 0) {
    // Compression would let a small request cause a lot of work.
    refusal_ = 415;
  } else if (!length && !parser_.chunked()) {
    refusal_ = 411;
  } else if (length.value_or(0) > maxBodyBytes_) {
    refusal_ = 413;
  }
}

bool RequestReader::wantsHeadOnly() const { return parser_.get().method() == http::verb::head; }

bool RequestReader::wantsPrompt() const {
  return boost::beast::iequals(parser_.get()[http::field::expect], "100-continue");
}

Request RequestReader::head() const {
  const auto& message = parser_.get();
  const auto [path, query] = splitAt({message.target().data(), message.target().size()}, '?');
  return {wantsHeadOnly() ? "GET" : std::string(message.method_string()), percentDecoded(path),
          parseQuery(std::string(query)), std::string(message[http::field::authorization])};
}

std::string RequestReader::takeBody() {
  // The bytes as they came are not kept while the request waits for its reply.
  std::string().swap(received_);
  return std::move(parser_.get().body());
}

}  // namespace pbml::web
