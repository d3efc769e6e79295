#include <algorithm>

#include <fmt/format.h>

#include "compiler/input/load_world.hpp"
#include "core/text/decode.hpp"
#include "host/frontends/dap/adapter.hpp"

namespace pbml::dap {

namespace fs = std::filesystem;

Json Adapter::setBreakpoints(const Json& arguments) {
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
  std::map<int64_t, Json> verdicts = placeBreakpoints();
  Json answers = Json::array();
  for (const SourceBreakpoint& breakpoint : wanted) answers.push_back(std::move(verdicts[breakpoint.id]));
  return {{"breakpoints", std::move(answers)}};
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

std::map<int64_t, Json> Adapter::placeBreakpoints() {
  std::map<int64_t, Json> verdicts;
  Debugging conditions;
  breakpoints_.statements.clear();
  for (const auto& [path, breakpoints] : sourceBreakpoints_) {
    for (const SourceBreakpoint& breakpoint : breakpoints) {
      Json& verdict = verdicts[breakpoint.id];
      try {
        if (!debuggee_) throw Refusal("no game has been launched yet");
        verdict = placeBreakpoint(breakpoint, fileAt(path), conditions);
      } catch (const Refusal& refusal) {
        verdict = {{"verified", false}, {"message", refusal.what()}, {"reason", debuggee_ ? "failed" : "pending"}};
      }
      verdict["id"] = breakpoint.id;
    }
  }
  if (conditions.probes.empty()) rulesWithConditions_.reset();
  return verdicts;
}

Json Adapter::placeBreakpoint(const SourceBreakpoint& breakpoint, FileId file, Debugging& conditions) {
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
  const LineColumn place = debuggee_->rules().program().sources[file].position(statement->begin);
  return {{"verified", true}, {"line", place.line - 1 + firstLine_}};
}

Json Adapter::setExceptionBreakpoints(const Json& arguments) {
  const auto filters = arguments.at("filters").get<std::set<std::string>>();
  breakpoints_.errors = filters.contains("errors");
  breakpoints_.refusals = filters.contains("require");
  return Json::object();
}

Json Adapter::dataBreakpointInfo(const Json& arguments) {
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
  if (id.empty())
    return {{"dataId", nullptr},
            {"description", "Choose an object's attribute, or name one for a whole class: Ship.hull"}};
  return {{"dataId", id}, {"description", id}, {"accessTypes", {"write"}}, {"canPersist", true}};
}

Json Adapter::setDataBreakpoints(const Json& arguments) {
  std::set<std::string> writes;
  Json verdicts = Json::array();
  for (const Json& breakpoint : arguments.at("breakpoints")) {
    writes.insert(breakpoint.at("dataId").get<std::string>());
    verdicts.push_back({{"verified", true}});
  }
  breakpoints_.writes = std::move(writes);
  return {{"breakpoints", std::move(verdicts)}};
}

}  // namespace pbml::dap
