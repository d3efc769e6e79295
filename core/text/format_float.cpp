#include "core/text/format_float.hpp"

#include <fmt/compile.h>

namespace pbml {

std::string formatFloat(double value) {
  std::string text = fmt::format(FMT_COMPILE("{}"), value);
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

}  // namespace pbml
