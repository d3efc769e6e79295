#pragma once

#include <map>
#include <stdexcept>
#include <string>

namespace pbml::vm {

/// The text of each option's value, by the option's name.
using OptionValues = std::map<std::string, std::string>;

/// A host has named an option that the world lacks, or has given one a value that it does not take.
class BadOption : public std::runtime_error {
 public:
  BadOption(std::string option, const std::string& message) : std::runtime_error(message), name(std::move(option)) {}

  std::string name;
};

}  // namespace pbml::vm
