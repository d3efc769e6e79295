#pragma once

#include <string_view>
#include <vector>

#include "host/engine/orders/finder.hpp"
#include "host/engine/orders/vocabulary.hpp"
#include "vm/link/image.hpp"
#include "vm/value/cell.hpp"

namespace pbml::host {

inline constexpr int64_t kLargestNumber = 2'000'000'000;
inline constexpr size_t kLongestString = 1'000;

/// A value for each of the command's parameters, from what follows its name in an order. Throws `Refusal`.
/// `bound` is null unless the order is a standing one. Names that it has keep their objects, and others are added.
std::vector<vm::Value> readArguments(const Command& command, std::string_view text, const vm::Image& image,
                                     const Vocabulary& vocabulary, Finder& finder, std::vector<BoundName>* bound);

}  // namespace pbml::host
