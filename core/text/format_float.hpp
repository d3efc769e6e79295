#pragma once

#include <string>

namespace pbml {

/// The shortest text that reads back as `value`: with `.0` if whole, and with an exponent from 1e+16 up and below
/// 0.0001.
std::string formatFloat(double value);

}  // namespace pbml
