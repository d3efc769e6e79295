#include "host/html/map/map.hpp"

#include <fmt/core.h>

#include "host/html/map/board.hpp"
#include "host/html/map/chart.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {

std::string mapFigure(const View& view) {
  constexpr size_t kMostSpots = 10'000;
  std::vector<Spot> spots = spotsOf(view.report());
  std::string note;
  if (spots.size() > kMostSpots) {
    note = element("li", "", fmt::format("The first {} of {} places", kMostSpots, spots.size()));
    spots.resize(kMostSpots);
  }
  Chart chart{drawBoard(spots, view), ""};
  if (chart.svg.empty() && spots.empty()) return {};
  if (chart.svg.empty()) chart = drawChart(spots, view);

  std::string players;
  for (const ShownObject& object : view.report().objects) {
    if (object.className == "Player") players += element("li", "", view.badgeOf(object));
  }
  return fmt::format("<figure>{}\n{}</figure>\n", element("div", "scroll", chart.svg),
                     element("ul", "legend", players + chart.legend + note));
}

}  // namespace pbml::html
