#pragma once

#include <span>

#include "vm/link/image.hpp"

namespace pbml::stdlib {

/// The implementation of each row of the library table, for `vm::ImageOptions`.
std::span<const vm::NativeFunction> natives();

}  // namespace pbml::stdlib
