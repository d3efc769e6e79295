#include "host/html/map/marks.hpp"

#include <optional>

#include "core/text/typed_text.hpp"
#include "host/html/map/drawing.hpp"
#include "host/html/map/placement.hpp"

namespace pbml::html {
namespace {

const ShownValue* fieldOf(const ShownValue& mark, std::string_view name) {
  for (size_t index = 0; index + 1 < mark.items.size(); index += 2) {
    if (mark.items[index].text == name) return &mark.items[index + 1];
  }
  return nullptr;
}

std::optional<Point> pointIn(const ShownValue& mark, std::string_view name, const Report& report) {
  const ShownValue* field = fieldOf(mark, name);
  return field != nullptr && field->kind == ShownValue::Kind::Object ? pointOf(report.at(field->integer), report)
                                                                     : std::nullopt;
}

Markup crossAt(Point middle) {
  return markup(R"(<path class="cross" d="M{} {}l14 14m0 -14l-14 14"/>)", middle.x - 7, middle.y - 7);
}

Markup drawMark(const ShownValue& mark, std::string_view colour, const Report& report, const Locator& locate) {
  const std::optional<Point> from = pointIn(mark, "from", report);
  if (!from) return {};
  const ShownValue* styleField = fieldOf(mark, "style");
  const std::string style = styleField == nullptr ? "" : keyOf(styleField->text);
  const ShownValue* failedField = fieldOf(mark, "failed");
  const bool failed = failedField != nullptr && failedField->integer != 0;

  const Point start = locate(*from, *from);
  const std::optional<Point> to = pointIn(mark, "to", report);
  if (!to) {
    return failed
               ? crossAt(start)
               : markup(R"(<circle class="mark-ring" cx="{}" cy="{}" r="19" stroke="{}"/>)", start.x, start.y, colour);
  }
  Point end = locate(*from, *to);
  if (const std::optional<Point> via = pointIn(mark, "via", report)) end = (end + locate(*from, *via)) * 0.5;
  const std::string_view line = style == "dashed" ? "mark dashed" : style == "dotted" ? "mark dotted" : "mark";
  Markup svg = arrowBetween(start, end, 10, line, colour);
  if (failed) svg += crossAt(start + (end - start) * 0.6);
  return svg;
}

}  // namespace

Markup worldsMarks(const View& view, const Locator& locate) {
  constexpr size_t kMostMarks = 10'000;
  Markup svg;
  size_t count = 0;
  for (const ShownObject& object : view.report().objects) {
    const ShownValue* marks = valueOf(object, "marks");
    if (marks == nullptr || marks->kind != ShownValue::Kind::List) continue;
    for (const ShownValue& mark : marks->items) {
      if (mark.kind == ShownValue::Kind::Struct && count++ < kMostMarks)
        svg += drawMark(mark, view.colourOf(object), view.report(), locate);
    }
  }
  return svg;
}

}  // namespace pbml::html
