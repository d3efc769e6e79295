#pragma once

#include <map>
#include <string>
#include <string_view>

#include "host/html/attributes.hpp"
#include "host/html/map/point.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {

/// A world's own picture, which lies under its map.
struct Backdrop {
  /// Of its frame, in which y grows downward.
  Point corner;
  Point size;
  std::string svgInBase64;
};

/// A report, with what every part of its page needs to know besides.
class View {
 public:
  View(const Report& report, const Sight* earlier, const Backdrop* backdrop = nullptr);

  const Report& report() const { return report_; }
  /// What the player saw in the turn before, or null.
  const Sight* earlier() const { return earlier_; }
  const Backdrop* backdrop() const { return backdrop_; }
  /// The object as it was then, or null.
  const ShownObject* before(const ShownObject& object) const {
    return earlier_ != nullptr ? earlier_->find(object.id) : nullptr;
  }

  /// Its own colour, else its owner's, else grey.
  std::string_view colourOf(const ShownObject& object) const;
  /// A dot in the owner's colour and the object's label.
  Markup badgeOf(const ShownObject& object) const;

 private:
  const Report& report_;
  const Sight* earlier_;
  const Backdrop* backdrop_;
  std::map<int64_t, std::string> playerColours_;
};

/// Its `colour` or `color`, if that is a CSS name or `#rrggbb`; else empty.
std::string_view ownColourOf(const ShownObject& object);
/// Black or white, whichever can be read on that colour.
std::string_view inkOn(std::string_view colour);

}  // namespace pbml::html
