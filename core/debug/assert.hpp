#pragma once

namespace pbml {

/// Says which contract was broken and where, and aborts.
[[noreturn]] void failAssertion(const char* condition, const char* contract, const char* file, int line);

#ifdef NDEBUG
inline constexpr bool kAssertionsEnabled = false;
#else
inline constexpr bool kAssertionsEnabled = true;
#endif

}  // namespace pbml

/// States a contract between two parts of the program: `PBML_ASSERT(row < size(), "A row is within its column.")`.
/// No input can make one fail, since bad input gets an error instead. The dev and sanitizer builds check them; a
/// release build still compiles the condition, so that it cannot rot, but never evaluates it.
#define PBML_ASSERT(condition, contract)                         \
  ((!::pbml::kAssertionsEnabled || static_cast<bool>(condition)) \
       ? static_cast<void>(0)                                    \
       : ::pbml::failAssertion(#condition, contract, __FILE__, __LINE__))
