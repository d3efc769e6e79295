#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace pbml {

inline constexpr size_t kMaxPictureBytes = size_t{1} << 20U;

/// What has been learnt of a world's SVG picture.
struct PictureCheck {
  /// Its `viewBox`: left, top, width and height.
  std::array<double, 4> frame = {};
  /// Why it cannot be used, or empty.
  std::string fault = {};
  /// Where that was found, from 1.
  uint32_t line = 1;
};

/// Refuses a picture that is no SVG, has no size, or could run a script or fetch anything.
PictureCheck checkPicture(std::string_view bytes);

}  // namespace pbml
