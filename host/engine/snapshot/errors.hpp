#pragma once

#include <stdexcept>

namespace pbml::snapshot {

/// A snapshot or a dump that holds no game which the rules could have made. The message says where and why.
class BadState : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A snapshot in a format that only a later release can read.
class NewerFormat : public BadState {
 public:
  using BadState::BadState;
};

}  // namespace pbml::snapshot
