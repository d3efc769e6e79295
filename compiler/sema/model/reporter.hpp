#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/syntax/ast_expressions.hpp"
#include "core/diagnostics/diagnostic.hpp"

namespace pbml::sema {

/// Adds to a diagnostic that has just been reported. Each method gives the same back, so that calls chain.
class Remarks {
 public:
  /// With null, for a diagnostic that was dropped, it does nothing.
  explicit Remarks(Diagnostic* diagnostic) : diagnostic_(diagnostic) {}

  /// Does nothing if the span is not valid, as that of something built in.
  Remarks& note(Span span, std::string message);

  /// The first advice given is the one that stays.
  template <typename... Arguments>
  Remarks& advise(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return fix({fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  Remarks& fix(Fix proposal);
  /// Advises writing `replacement`, which an editor can put in place of `span`.
  Remarks& replace(Span span, const std::string& replacement);

  /// Offers the nearest of the names that `candidates()` gives, if one is near.
  template <typename Candidates>
  Remarks& suggest(const ast::Name& name, const Candidates& candidates) {
    return maySuggest_ && diagnostic_ != nullptr ? suggestAmong(name, candidates()) : *this;
  }

 private:
  friend class Reporter;

  Remarks& suggestAmong(const ast::Name& name, const std::vector<std::string_view>& candidates);

  Diagnostic* diagnostic_;
  bool maySuggest_ = false;
};

/// Collects the checker's diagnostics, each once: a behavior's mistake is met again in every class that has it.
class Reporter {
 public:
  template <typename... Arguments>
  Remarks operator()(Code code, Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return add({code, span, fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  Remarks add(Diagnostic diagnostic);
  /// `duplicate-name`, pointing at both.
  Remarks duplicate(const ast::Name& name, Span earlier);

  /// Whether advice may look at every name in scope. Doing so for each of many errors would be quadratic.
  bool hasTimeToSearch() const { return errorCount_ <= kMaxSearches; }
  /// Repeated ones included.
  size_t errorCount() const { return errorCount_; }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  static constexpr size_t kMaxSearches = 100;

  std::vector<Diagnostic> diagnostics_;
  std::set<std::tuple<Span, Code, std::string>> seen_;
  size_t errorCount_ = 0;
};

/// "1 argument", "2 arguments".
std::string counted(size_t count, std::string_view noun);

}  // namespace pbml::sema
