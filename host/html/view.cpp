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

/// Past the listed colours, hues go round by the golden angle, which never meets an earlier one.
std::string colourNumber(size_t number) {
  if (number < kPlayerColours.size()) return std::string(kPlayerColours[number]);
  const size_t tenths = number * 1375 % 3600;
  const auto channel = [&](size_t peak) {
    const size_t apart = std::min((tenths + 3600 - peak) % 3600, (peak + 3600 - tenths) % 3600);
    const size_t strength = 1200 - std::clamp<size_t>(apart, 600, 1200);
    return 40 + number % 3 * 25 + strength * 150 / 600;
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1200), channel(2400));
}

}  // namespace

View::View(const Report& report, const Sight* earlier, const Backdrop* backdrop)
    : report_(report), earlier_(earlier), backdrop_(backdrop) {
  for (size_t place = 0; const int64_t id : report.seatedIds) {
    const std::string_view own = ownColourOf(report.at(id));
    // A colour goes by the seat, so that it stays when another player comes into sight.
    playerColours_[id] = own.empty() ? colourNumber(report.seats[place]) : own;
    ++place;
  }
}

std::string_view View::colourOf(const ShownObject& object) const {
  if (const std::string_view own = ownColourOf(object); !own.empty()) return own;
  const auto owner = playerColours_.find(object.owner.value_or(object.id));
  return owner == playerColours_.end() ? kNobodysColour : std::string_view(owner->second);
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
