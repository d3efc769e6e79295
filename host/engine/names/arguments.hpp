#pragma once

#include <string_view>
#include <vector>

#include <functional>
#include "host/engine/names/finder.hpp"
#include "host/engine/rules/vocabulary.hpp"
#include "vm/choices/reading.hpp"
#include "vm/link/image.hpp"
#include "vm/value/cell.hpp"

namespace pbml::host {

inline constexpr size_t kLongestString = 1'000;

/// What gives an order's words their meaning.
struct ArgumentContext {
  const vm::Image& image;
  const Vocabulary& vocabulary;
  Finder& finder;
  /// Null unless the order is a standing one. Names that it has keep their objects, and others are added.
  std::vector<BoundName>* bound = nullptr;
  /// If set, it finds what the player sees by now, for a domain to choose from when `finder` knows no such name.
  std::function<Finder&()> finderOfNow = nullptr;
};

// These throw `Refusal`.

/// Gives the reading the arguments that it lacks, from what follows its command's name in an order.
void readArguments(vm::Reading& reading, std::string_view text, const ArgumentContext& context);
/// One argument, or one item of a list. A name must fit just one object.
vm::Value readArgument(const Command& command, size_t parameter, Word word, const ArgumentContext& context);

}  // namespace pbml::host
