#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace pbml::lsp {

/// A message with its `Content-Length` header.
std::string frame(std::string_view body);

/// Cuts a stream of bytes into messages. After a bad header it finds its footing again at the next good one.
class FrameReader {
 public:
  void feed(std::string_view bytes);
  /// The next whole message, if there is one yet. A header without a usable length gives an empty one.
  std::optional<std::string> next();

 private:
  std::string buffer_;
  size_t consumed_ = 0;
  /// Of the message whose header has been read.
  std::optional<size_t> length_;
};

}  // namespace pbml::lsp
