#include "core/text/format_float.hpp"

#include <fmt/core.h>

namespace pbml {

std::string formatFloat(double value) {
  std::string text = fmt::format("{}", value);
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

}  // namespace pbml
