#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "host/html/attributes.hpp"

namespace pbml::html {

/// A report, with what every part of its page needs to know besides.
class View {
 public:
  View(const Report& report, std::optional<Report> earlier);

  const Report& report() const { return report_; }
  /// The player's report of the turn before, or null.
  const Report* earlier() const { return earlier_ ? &*earlier_ : nullptr; }
  /// The object as it was then, or null.
  const ShownObject* before(const ShownObject& object) const { return earlier_ ? earlier_->find(object.id) : nullptr; }

  /// Its own colour, else its owner's, else grey. Safe in an attribute.
  std::string_view colourOf(const ShownObject& object) const;
  /// A dot in the owner's colour and the object's label, as markup.
  std::string badgeOf(const ShownObject& object) const;

 private:
  const Report& report_;
  std::optional<Report> earlier_;
  std::map<int64_t, std::string_view> playerColours_;
};

/// Its `colour` or `color`, if that is a CSS name or `#rrggbb`; else empty.
std::string_view ownColourOf(const ShownObject& object);
/// Black or white, whichever can be read on that colour.
std::string_view inkOn(std::string_view colour);

}  // namespace pbml::html
