#include "host/html/map/map.hpp"

#include "host/html/map/board.hpp"
#include "host/html/map/chart.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {

Markup mapFigure(const View& view) {
  constexpr size_t kMostSpots = 10'000;
  std::vector<Spot> spots = spotsOf(view.report());
  Markup note;
  if (spots.size() > kMostSpots) {
    note = element("li", "", markup("The first {} of {} places", kMostSpots, spots.size()));
    spots.resize(kMostSpots);
  }
  Chart chart{drawBoard(spots, view), {}};
  if (chart.svg.empty() && spots.empty()) return {};
  if (chart.svg.empty()) chart = drawChart(spots, view);

  Markup players;
  for (const ShownObject& object : view.report().objects) {
    if (object.isPlayer()) players += element("li", "", view.badgeOf(object));
  }
  return markup("<figure>{}\n{}</figure>\n", element("div", "scroll", chart.svg),
                element("ul", "legend", players + chart.legend + note));
}

}  // namespace pbml::html
