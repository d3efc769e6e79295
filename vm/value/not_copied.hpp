#pragma once

#include <utility>

namespace pbml::vm {

/// A `T` that stays as it is when one game is copied into another.
///
/// A game is copied by the default copy assignment of its parts, so a member that is added to one is copied without
/// further ado, and a member that cannot be, such as a reference, stops the build. This is the way to opt out. It is
/// for two things: a part's links to the other parts of its own game, and what is empty whenever the game is settled.
template <typename T>
struct NotCopied : T {
  template <typename... Arguments>
  explicit NotCopied(Arguments&&... arguments) : T{std::forward<Arguments>(arguments)...} {}
  NotCopied(const NotCopied&) = delete;
  NotCopied(NotCopied&&) = delete;
  NotCopied& operator=(const NotCopied& /*other*/) { return *this; }
  ~NotCopied() = default;  // NOLINT(modernize-use-override): Only some `T` have a virtual one.
};

}  // namespace pbml::vm
