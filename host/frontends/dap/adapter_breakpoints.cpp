#include <algorithm>

#include <fmt/format.h>

#include "compiler/input/load_world.hpp"
#include "core/text/decode.hpp"
#include "host/frontends/dap/adapter.hpp"

namespace pbml::dap {

namespace fs = std::filesystem;

void Adapter::setBreakpoints(const Json& arguments, JsonWriter& body) {
  const Json& source = arguments.at("source");
  const bool isByReference = debuggee_ && source.value("sourceReference", 0) > 0;
  const std::string path =
      isByReference
          ? debuggee_->rules().program().sources.files.at(source.at("sourceReference").get<size_t>() - 1)->path()
          : source.at("path").get<std::string>();
  std::vector<SourceBreakpoint> wanted;
  for (const Json& breakpoint : arguments.value("breakpoints", Json::array())) {
    wanted.push_back({++latestBreakpoint_, breakpoint.at("line").get<int32_t>() + 1 - firstLine_,
                      breakpoint.value("condition", "")});
  }
  sourceBreakpoints_[path] = wanted;
  const std::map<int64_t, Placement> placements = placeBreakpoints();
  body.key("breakpoints").list(wanted, [&](const SourceBreakpoint& breakpoint) {
    writePlacement(body, breakpoint.id, placements.at(breakpoint.id));
  });
}

void Adapter::writePlacement(JsonWriter& json, int64_t id, const Placement& placement) const {
  json.object([&] {
    json.member("id", id);
    json.member("verified", placement.refusal.empty());
    if (placement.refusal.empty()) return json.member("line", placement.line - 1 + firstLine_);
    json.member("message", placement.refusal);
    json.member("reason", debuggee_ ? "failed" : "pending");
  });
}

// A stored game has its own copy of the rules, so any file with the same name and text stands for one of those.
FileId Adapter::fileAt(const std::string& path) const {
  const SourceSet& sources = debuggee_->rules().program().sources;
  for (FileId file = 0; file < sources.files.size(); ++file) {
    std::error_code error;
    if (path == sources[file].path() ||
        (!debuggee_->isStoredGame() && fs::equivalent(path, sources.displayPath(file), error)))
      return file;
    if (debuggee_->isStoredGame() && path.ends_with('/' + sources[file].path()) && fs::is_regular_file(path, error) &&
        decodeText(readSourceBytes(path)).text == sources[file].text())
      return file;
  }
  return kNoFile;
}

std::map<int64_t, Adapter::Placement> Adapter::placeBreakpoints() {
  std::map<int64_t, Placement> placements;
  Debugging conditions;
  breakpoints_.statements.clear();
  for (const auto& [path, breakpoints] : sourceBreakpoints_) {
    for (const SourceBreakpoint& breakpoint : breakpoints) {
      Placement& placement = placements[breakpoint.id];
      try {
        if (!debuggee_) throw Refusal("no game has been launched yet");
        placement.line = placeBreakpoint(breakpoint, fileAt(path), conditions);
      } catch (const Refusal& refusal) {
        placement.refusal = refusal.what();
      }
    }
  }
  if (conditions.probes.empty()) rulesWithConditions_.reset();
  return placements;
}

int64_t Adapter::placeBreakpoint(const SourceBreakpoint& breakpoint, FileId file, Debugging& conditions) {
  if (file == kNoFile) throw Refusal("this file is no part of the rules that are running");
  const std::optional<Span> statement = statements_.value().from(file, breakpoint.line);
  if (!statement) throw Refusal("no statement comes at or after this line");
  if (!breakpoint.condition.empty()) {
    Debugging withThis = conditions;
    withThis.probes[*statement] = {breakpoint.condition, true};
    rulesWithConditions_ = debuggee_->rulesWith(withThis);
    conditions = std::move(withThis);
  }
  breakpoints_.statements[*statement] = !breakpoint.condition.empty();
  return debuggee_->rules().program().sources[file].position(statement->begin).line;
}

void Adapter::setExceptionBreakpoints(const Json& arguments, JsonWriter& /*body*/) {
  const auto filters = arguments.at("filters").get<std::set<std::string>>();
  breakpoints_.errors = filters.contains("errors");
  breakpoints_.refusals = filters.contains("require");
}

void Adapter::dataBreakpointInfo(const Json& arguments, JsonWriter& body) {
  const auto name = arguments.at("name").get<std::string>();
  std::string id;
  if (arguments.value("variablesReference", 0) > 0) {
    const Container& container = containerOf(arguments);
    for (const Variable& part :
         container ? inspect(*debuggee_, statements_.value(), *container).parts : std::vector<Variable>()) {
      if (part.name == name) id = part.attribute;
    }
  } else if (debuggee_) {
    for (const Class& type : debuggee_->rules().program().classes) {
      if (name.starts_with(type.name + '.') && type.findField(name.substr(type.name.size() + 1)) != kNone) id = name;
    }
  }
  body.memberOrNull("dataId", id);
  if (id.empty())
    return body.member("description", "Choose an object's attribute, or name one for a whole class: Ship.hull");
  body.member("description", id);
  body.key("accessTypes").list([&] { body.value("write"); });
  body.member("canPersist", true);
}

void Adapter::setDataBreakpoints(const Json& arguments, JsonWriter& body) {
  std::set<std::string> writes;
  body.key("breakpoints").list(arguments.at("breakpoints"), [&](const Json& breakpoint) {
    writes.insert(breakpoint.at("dataId").get<std::string>());
    body.object([&] { body.member("verified", true); });
  });
  breakpoints_.writes = std::move(writes);
}

}  // namespace pbml::dap
