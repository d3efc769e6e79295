#include "host/html/map/map.hpp"

#include "host/html/map/board.hpp"
#include "host/html/map/chart.hpp"
#include "host/html/markup.hpp"

#include <set>

namespace pbml::html {

Markup mapFigure(const View& view) {
  constexpr size_t kMostSpots = 10'000;
  std::vector<Spot> spots = spotsOf(view.report());
  Markup note;
  if (spots.size() > kMostSpots) {
    note = element("li", "", markup("The first {} of {} places", kMostSpots, spots.size()));
    spots.resize(kMostSpots);
  }
  Chart chart{view.backdrop() == nullptr ? drawBoard(spots, view) : Markup(), {}};
  if (chart.svg.empty() && spots.empty() && view.backdrop() == nullptr) return {};
  if (chart.svg.empty()) chart = drawChart(spots, view);

  std::set<int64_t> owners;
  bool remembers = false;
  for (const Spot& spot : spots) {
    for (const ShownObject* object : spot.objects) {
      if (object->owner) owners.insert(*object->owner);
      remembers = remembers || object->seenIn.has_value();
    }
  }
  Markup players;
  for (const int64_t id : view.report().seatedIds) {
    if (owners.contains(id)) players += element("li", "", view.badgeOf(view.report().at(id)));
  }
  if (remembers) note += "<li>Faded: as last seen</li>";
  return markup("<figure>{}\n{}</figure>\n", element("div", "scroll", chart.svg),
                element("ul", "legend", players + chart.legend + note));
}

}  // namespace pbml::html
