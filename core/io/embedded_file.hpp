#pragma once

#include <string_view>

namespace pbml {

/// A file compiled into the program by `pbml_embed` (cmake/Embed.cmake).
struct EmbeddedFile {
  /// Relative to the embedded folder, with `/` separators.
  std::string_view path;
  std::string_view content;
};

}  // namespace pbml
