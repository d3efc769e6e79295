#include "host/html/map/board.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <map>
#include "core/text/terminal_text.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/map/drawing.hpp"
#include "host/html/map/marks.hpp"
#include "host/html/map/projection.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {
namespace {

constexpr double kMostSquaresAlong = 100;
constexpr double kSquare = 56;
constexpr double kBoardRim = 26;

bool isWhole(Point point) { return std::floor(point.x) == point.x && std::floor(point.y) == point.y; }

struct Grid {
  Point lowest;
  Point highest;

  Point size() const { return highest - lowest + Point{1, 1}; }
  bool isDrawable() const {
    return isWhole(highest) && std::min(size().x, size().y) >= 1 && std::max(size().x, size().y) <= kMostSquaresAlong;
  }
  bool contains(Point point) const {
    return isWhole(point) && point.x >= lowest.x && point.x <= highest.x && point.y >= lowest.y && point.y <= highest.y;
  }
};

std::optional<Grid> declaredGrid(const Report& report) {
  const ShownObject* world = report.find(host::kWorldId);
  if (world == nullptr) return std::nullopt;
  const Grid grid{{1, 1}, {numberOf(*world, "columns").value_or(0), numberOf(*world, "rows").value_or(0)}};
  return grid.isDrawable() ? std::optional(grid) : std::nullopt;
}

std::optional<Grid> filledGrid(std::span<const Spot> spots) {
  if (spots.empty()) return std::nullopt;
  Grid grid{spots.front().point, spots.front().point};
  for (const Spot& spot : spots) {
    if (!isWhole(spot.point) || hasTerrain(spot.place())) return std::nullopt;
    grid.lowest = {std::min(grid.lowest.x, spot.point.x), std::min(grid.lowest.y, spot.point.y)};
    grid.highest = {std::max(grid.highest.x, spot.point.x), std::max(grid.highest.y, spot.point.y)};
  }
  const Point size = grid.size();
  const bool isFilled = std::min(size.x, size.y) >= 2 && size.x * size.y == static_cast<double>(spots.size());
  return isFilled && grid.isDrawable() ? std::optional(grid) : std::nullopt;
}

class BoardPainter {
 public:
  BoardPainter(Grid grid, std::span<const Spot> spots, const View& view) : grid_(grid), spots_(spots), view_(view) {
    for (const Spot& spot : spots) {
      for (const ShownObject* object : spot.objects) {
        chequered_ = chequered_ || valueOf(*object, "symbol") != nullptr;
        noteMove(*object, spot.point);
      }
      spotsByPoint_[spot.point] = &spot;
    }
    const Report& report = view.report();
    const ShownObject* reader = report.find(report.playerId);
    const bool sitsOpposite = chequered_ && report.seatedIds.size() == 2 && report.seatedIds.back() == report.playerId;
    turned_ = reader != nullptr && valueOf(*reader, "turned") != nullptr ? flagOf(*reader, "turned") : sitsOpposite;
  }

  Markup paint() const {
    const Point size = grid_.size() * kSquare + Point{2 * kBoardRim, 2 * kBoardRim};
    Markup svg = markup(R"(<rect class="rim" width="{}" height="{}" rx="10"/>)", size.x, size.y);
    std::vector<std::string> columns(static_cast<size_t>(grid_.size().x));
    for (size_t column = 0; column < columns.size(); ++column)
      columns[column] = nameOfLine("columnNames", column, pointAt(column, 0).x);
    for (size_t row = 0; row < static_cast<size_t>(grid_.size().y); ++row) {
      const Point first = pointAt(0, row);
      const std::string rowName = nameOfLine("rowNames", row, first.y);
      for (size_t column = 0; column < columns.size(); ++column)
        svg += square(pointAt(column, row), (row + column) % 2 == 0, columns[column], rowName);
      svg += textAt({kBoardRim / 2, middleOf(first).y}, "axis", rowName) + "\n";
    }
    for (size_t column = 0; column < columns.size(); ++column)
      svg += textAt({middleOf(pointAt(column, 0)).x, size.y - kBoardRim / 2}, "axis", columns[column]);
    svg += worldsMarks(view_, [&](Point /*start*/, Point point) { return middleOf(point); });
    return picture(chequered_ ? "board chequered" : "board holes", size, svg);
  }

 private:
  void noteMove(const ShownObject& object, Point point) {
    if (view_.earlier() == nullptr) return;
    const ShownObject* before = view_.before(object);
    const std::optional<Point> from = before == nullptr ? std::nullopt : pointOf(*before, *view_.earlier());
    if (from == point && before->owner == object.owner && symbolOf(*before) == symbolOf(object)) return;
    changed_.insert(point);
    if (from) changed_.insert(*from);
  }

  Point pointAt(size_t column, size_t row) const {
    return grid_.lowest + Point{static_cast<double>(column), static_cast<double>(row)};
  }

  Point middleOf(Point point) const {
    if (turned_) point = grid_.lowest + grid_.highest - point;
    return Point{point.x - grid_.lowest.x + 0.5, grid_.highest.y - point.y + 0.5} * kSquare +
           Point{kBoardRim, kBoardRim};
  }

  std::string nameOfLine(std::string_view list, size_t index, double coordinate) const {
    const ShownObject* world = view_.report().find(host::kWorldId);
    const ShownValue* names = world == nullptr ? nullptr : valueOf(*world, list);
    if (names == nullptr || names->kind != ShownValue::Kind::List || index >= names->items.size())
      return fmt::format("{:.0f}", coordinate);
    return abbreviate(host::wordsFor(names->items[index], view_.report()), 3);
  }

  Markup tile(Point point, const Markup& attributes) const {
    const Point corner = middleOf(point) - Point{kSquare / 2, kSquare / 2};
    return markup(R"(<rect {} x="{}" y="{}" width="{}" height="{}"/>)", attributes, corner.x, corner.y, kSquare,
                  kSquare);
  }

  /// The whole square is what a player taps, for itself or for what stands on it.
  Markup square(Point point, bool dark, std::string_view column, std::string_view row) const {
    const Point middle = middleOf(point);
    Markup svg = markup(R"(<g data-x="{}" data-y="{}" data-column="{}" data-row="{}" data-file="{}" data-rank="{}")",
                        middle.x, middle.y, point.x, point.y, column, row);
    const auto found = spotsByPoint_.find(point);
    const Spot* spot = found == spotsByPoint_.end() ? nullptr : found->second;
    if (spot != nullptr) {
      svg.add(R"( data-id="{}" data-at="{}"><title>{}</title>)", spot->objects.back()->id, spot->place().id,
              tipFor(*spot->objects.back(), view_));
    } else {
      svg += ">";
    }
    const std::string_view lit = changed_.contains(point) ? " lit" : "";
    if (chequered_) {
      svg += tile(point, markup(R"(class="{}{}")", dark ? "dark" : "light", lit));
    } else {
      svg += tile(point, markup(R"(class="clear")"));
      svg.add(R"(<circle class="hole{}" cx="{}" cy="{}" r="23"/>)", lit, middle.x, middle.y);
    }
    if (spot != nullptr) svg += piecesOn(*spot);
    return svg + "</g>";
  }

  /// Of several pieces, the last is drawn.
  Markup piecesOn(const Spot& spot) const {
    const Point middle = middleOf(spot.point);
    const ShownObject& top = *spot.objects.back();
    Markup svg;
    const bool placeIsSquare = chequered_ && symbolOf(spot.place()).empty() && !ownColourOf(spot.place()).empty();
    if (placeIsSquare) svg = tile(spot.point, markup(R"(fill="{}")", ownColourOf(spot.place())));
    if (placeIsSquare && spot.objects.size() == 1) return svg;

    const std::string_view colour = view_.colourOf(top);
    if (const std::string symbol = symbolOf(top); !symbol.empty()) {
      const Markup glyph = markup(R"(<text class="glyph" x="{}" y="{}" fill="{}" stroke="{}">{}</text>)", middle.x,
                                  middle.y, colour, inkOn(colour), symbol);
      svg += glyph;
    } else if (top.owner || !ownColourOf(top).empty() || spot.objects.size() > 1 || !coversBoard()) {
      svg += shapeAt(middle, 21, Shape::Circle, colour);
    }
    if (spot.objects.size() > 2) svg += textAt(middle + Point{19, -19}, "label", std::to_string(spot.objects.size()));
    return svg;
  }

  /// Then the places are the squares themselves.
  bool coversBoard() const { return static_cast<double>(spots_.size()) >= grid_.size().x * grid_.size().y; }

  Grid grid_;
  std::span<const Spot> spots_;
  const View& view_;
  std::map<Point, const Spot*> spotsByPoint_;
  bool chequered_ = false;
  bool turned_ = false;
  std::set<Point> changed_;
};

}  // namespace

Markup drawBoard(std::span<const Spot> spots, const View& view) {
  std::optional<Grid> grid = declaredGrid(view.report());
  if (!grid) grid = filledGrid(spots);
  return grid ? BoardPainter(*grid, spots, view).paint() : Markup();
}

}  // namespace pbml::html
