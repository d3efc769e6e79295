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

void writeRange(JsonWriter& json, const ide::Analysis& analysis, Span span) {
  const auto writePosition = [&](std::string_view key, uint32_t offset) {
    const Position place = positionOf(analysis.source(span.file), offset);
    json.key(key).object([&] {
      json.member("line", place.line);
      json.member("character", place.character);
    });
  };
  json.object([&] {
    writePosition("start", span.begin);
    writePosition("end", span.end);
  });
}

void Session::writeLocation(JsonWriter& json, const ide::Analysis& analysis, Span span) const {
  const std::optional<std::string> document = analysis.documentOf(span.file);
  if (!document) return json.null();
  json.object([&] {
    json.member("uri", uriOf(*document));
    writeRange(json.key("range"), analysis, span);
  });
}

void Session::writeDiagnostic(JsonWriter& json, const ide::Analysis& analysis, const Diagnostic& found) const {
  std::string message = found.message;
  std::vector<const Note*> related;
  for (const Note& note : found.notes) {
    if (analysis.documentOf(note.span.file)) {
      related.push_back(&note);
    } else {
      message += "\n" + note.message;
    }
  }
  if (found.fix) message += "\nfix: " + found.fix->advice;
  json.object([&] {
    writeRange(json.key("range"), analysis, found.span);
    json.member("severity", severity(found.code) == Severity::Error ? 1 : 2);
    json.member("code", name(found.code));
    json.member("source", "pbml");
    json.member("message", message);
    if (related.empty()) return;
    json.key("relatedInformation").list(related, [&](const Note* note) {
      json.object([&] {
        writeLocation(json.key("location"), analysis, note->span);
        json.member("message", note->message);
      });
    });
  });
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
