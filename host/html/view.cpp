#include "host/html/view.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "host/engine/report/wording.hpp"

namespace pbml::html {
namespace {

constexpr std::string_view kNobodysColour = "#8b95a5";
/// Each shows on both a light and a dark ground.
constexpr std::array<std::string_view, 12> kPlayerColours = {"#2f7de1", "#e5533d", "#1fa971", "#e9a820",
                                                             "#9b5de5", "#16b3c7", "#e664a9", "#8fb31d",
                                                             "#a9713f", "#5a5fd6", "#b02a55", "#2d7a6e"};
/// Parts of the names of the light CSS colours.
constexpr std::array<std::string_view, 17> kLightWords = {"white", "light",  "pale", "yellow", "gold",  "ivory",
                                                          "beige", "silver", "pink", "orange", "khaki", "wheat",
                                                          "snow",  "lime",   "cyan", "aqua",   "sky"};

bool isColour(std::string_view text) {
  constexpr size_t kLongestName = 20;
  if (text.starts_with('#')) {
    return text.size() == 7 && text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
  }
  const auto isLetter = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
  };
  return !text.empty() && text.size() <= kLongestName && std::ranges::all_of(text, isLetter);
}

bool isLight(std::string_view colour) {
  if (!colour.starts_with('#')) {
    std::string name(colour);
    for (char& letter : name) letter |= ' ';
    return std::ranges::any_of(kLightWords,
                               [&](std::string_view word) { return name.find(word) != std::string::npos; });
  }
  uint32_t rgb = 0;
  std::from_chars(colour.data() + 1, colour.data() + colour.size(), rgb, 16);
  return 299 * (rgb >> 16U) + 587 * ((rgb >> 8U) & 0xFFU) + 114 * (rgb & 0xFFU) > 160'000;
}

}  // namespace

View::View(const Report& report, const Sight* earlier) : report_(report), earlier_(earlier) {
  for (const ShownObject& object : report.objects) {
    if (!object.isPlayer()) continue;
    const std::string_view own = ownColourOf(object);
    const size_t place = static_cast<size_t>(object.id - 1) % kPlayerColours.size();
    playerColours_[object.id] = own.empty() ? kPlayerColours[place] : own;
  }
}

std::string_view View::colourOf(const ShownObject& object) const {
  if (const std::string_view own = ownColourOf(object); !own.empty()) return own;
  const auto owner = playerColours_.find(object.owner.value_or(object.id));
  return owner == playerColours_.end() ? kNobodysColour : owner->second;
}

Markup View::badgeOf(const ShownObject& object) const {
  Markup label = escape(host::labelOf(object));
  if (!playerColours_.contains(object.owner.value_or(object.id))) return label;
  return markup(R"(<svg class="dot" viewBox="0 0 10 10"><circle cx="5" cy="5" r="4.5" fill="{}"/></svg>{})",
                colourOf(object), label);
}

std::string_view ownColourOf(const ShownObject& object) {
  for (const std::string_view name : {"colour", "color"}) {
    if (const std::string_view colour = textOf(object, name); isColour(colour)) return colour;
  }
  return {};
}

std::string_view inkOn(std::string_view colour) { return isLight(colour) ? "#14181f" : "#ffffff"; }

}  // namespace pbml::html
