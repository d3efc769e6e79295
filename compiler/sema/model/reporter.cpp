#include "compiler/sema/model/reporter.hpp"

#include "core/text/nearest_name.hpp"

namespace pbml::sema {

Remarks& Remarks::note(Span span, std::string message) {
  if (diagnostic_ != nullptr && span.valid()) diagnostic_->notes.push_back({span, std::move(message)});
  return *this;
}

Remarks& Remarks::fix(Fix proposal) {
  if (diagnostic_ != nullptr && !diagnostic_->fix) diagnostic_->fix = std::move(proposal);
  return *this;
}

Remarks& Remarks::replace(Span span, const std::string& replacement) {
  return fix({fmt::format("write `{}`", replacement), replacement, span});
}

Remarks& Remarks::suggestAmong(const ast::Name& name, const std::vector<std::string_view>& candidates) {
  const auto nearest = nearestName(name.text, candidates);
  return nearest ? fix({fmt::format("did you mean `{}`?", *nearest), std::string(*nearest), name.span}) : *this;
}

Remarks Reporter::add(Diagnostic diagnostic) {
  if (severity(diagnostic.code) == Severity::Error) ++errorCount_;
  if (!seen_.emplace(diagnostic.span, diagnostic.code, diagnostic.message).second) return Remarks(nullptr);
  Remarks remarks(&diagnostics_.emplace_back(std::move(diagnostic)));
  remarks.maySuggest_ = hasTimeToSearch();
  return remarks;
}

Remarks Reporter::duplicate(const ast::Name& name, Span earlier) {
  return (*this)(Code::DuplicateName, name.span, "`{}` is {}", name.text,
                 earlier.valid() ? "already declared" : "built in")
      .note(earlier, "the first is here");
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pbml::sema
