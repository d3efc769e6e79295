#include "compiler/ide/lsp/session.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "compiler/ide/lsp/positions.hpp"

namespace pbml::lsp {

std::string Session::uriOf(const std::string& document) const {
  const auto found = open.find(document);
  return found == open.end() ? uriOfDocument(document) : found->second.uri;
}

Json rangeOf(const ide::Analysis& analysis, Span span) {
  const auto position = [&](uint32_t offset) {
    const Position place = positionOf(analysis.source(span.file), offset);
    return Json{{"line", place.line}, {"character", place.character}};
  };
  return {{"start", position(span.begin)}, {"end", position(span.end)}};
}

Json Session::location(const ide::Analysis& analysis, Span span) const {
  const std::optional<std::string> document = analysis.documentOf(span.file);
  if (!document) return nullptr;
  return {{"uri", uriOf(*document)}, {"range", rangeOf(analysis, span)}};
}

Json Session::diagnostic(const ide::Analysis& analysis, const Diagnostic& found) const {
  std::string message = found.message;
  Json related = Json::array();
  for (const Note& note : found.notes) {
    if (Json place = location(analysis, note.span); place.is_null()) {
      message += "\n" + note.message;
    } else {
      related.push_back({{"location", std::move(place)}, {"message", note.message}});
    }
  }
  if (found.fix) message += "\nfix: " + found.fix->advice;
  Json result{{"range", rangeOf(analysis, found.span)},
              {"severity", severity(found.code) == Severity::Error ? 1 : 2},
              {"code", name(found.code)},
              {"source", "pbml"},
              {"message", message}};
  if (!related.empty()) result["relatedInformation"] = std::move(related);
  return result;
}

void Session::change(const std::string& document, const Json& changes) {
  std::string text = *workspace.text(document);
  for (const Json& edit : changes.get_ref<const Json::array_t&>()) {
    const auto& inserted = edit.at("text").get_ref<const std::string&>();
    if (!edit.contains("range") || edit.at("range").is_null()) {
      text = inserted;
      continue;
    }
    const SourceFile source({}, text);
    const uint32_t start = offsetIn(source, edit.at("range").at("start"));
    const uint32_t end = offsetIn(source, edit.at("range").at("end"));
    text.replace(std::min(start, end), std::max(start, end) - std::min(start, end), inserted);
  }
  workspace.setText(document, std::move(text));
}

std::string documentOf(const Json& params) {
  return documentOfUri(params.at("textDocument").at("uri").get_ref<const std::string&>());
}

uint32_t offsetIn(const SourceFile& source, const Json& position) {
  const auto number = [&](const char* key) {
    return static_cast<uint32_t>(std::clamp<double>(position.at(key).get<double>(), 0, UINT32_MAX));
  };
  return offsetOf(source, {number("line"), number("character")});
}

}  // namespace pbml::lsp
