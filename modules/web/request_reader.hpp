#pragma once

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "modules/web/interface.hpp"

namespace pbml::web {

/// Turns a client's bytes into one request, within the limits on its size. It reads the head first, and the body only
/// after `expectBody`, so that a stranger can be refused before the body takes any memory.
class RequestReader {
 public:
  explicit RequestReader(size_t maxBodyBytes);

  /// Goes on with more bytes, or with none. Returns whether the part being read is whole or has been refused.
  bool feed(std::string_view bytes);
  /// Call it when the head is whole, and then `feed` again.
  void expectBody();

  /// The status with which the request must be refused, if any.
  std::optional<int> refusal() const { return refusal_; }
  bool hasBytes() const { return !received_.empty(); }
  bool wantsHeadOnly() const;
  /// Whether the client waits to be asked for its body.
  bool wantsPrompt() const;
  /// The head must be whole.
  Request head() const;
  std::string takeBody();

 private:
  int statusFor(boost::beast::error_code error) const;

  boost::beast::http::request_parser<boost::beast::http::string_body> parser_;
  size_t maxBodyBytes_;
  std::string received_;
  size_t parsed_ = 0;
  /// How many bytes the client may have sent when the part being read ends.
  size_t allowance_;
  bool inBody_ = false;
  std::optional<int> refusal_;
};

}  // namespace pbml::web
