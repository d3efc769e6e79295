#include <algorithm>

#include "host/frontends/dap/adapter.hpp"

namespace pbml::dap {

const Stop& Adapter::stopped() const {
  if (step_ || stop_.moment == 0) throw Refusal("the game is not stopped");
  return stop_;
}

// A frame's id is its depth, from 1.
const Frame* Adapter::frameOf(const Json& arguments) const {
  const std::vector<Frame>& frames = stopped().frames;
  const size_t depth = arguments.value("frameId", frames.size());
  if (frames.empty()) return nullptr;
  if (depth < 1 || depth > frames.size()) throw Refusal("there is no such frame");
  return &frames[depth - 1];
}

const Adapter::Container& Adapter::containerOf(const Json& arguments) const {
  stopped();
  const auto reference = arguments.at("variablesReference").get<size_t>();
  if (reference < 1 || reference > containers_.size()) throw Refusal("there is no such `variablesReference`");
  return containers_[reference - 1];
}

size_t Adapter::referenceTo(Container container) {
  containers_.push_back(std::move(container));
  return containers_.size();
}

Json Adapter::sourceOf(FileId file) const {
  const SourceSet& sources = debuggee_->rules().program().sources;
  Json source{{"name", sources[file].path()}};
  if (!debuggee_->isStoredGame() && !sources[file].path().starts_with('<')) source["path"] = sources.displayPath(file);
  for (const auto& [path, breakpoints] : sourceBreakpoints_) {
    if (path.starts_with('/') && fileAt(path) == file) source["path"] = path;
  }
  if (!source.contains("path")) source["sourceReference"] = file + 1;
  return source;
}

Json Adapter::source(const Json& arguments) {
  const auto file = arguments.at("sourceReference").get<size_t>() - 1;
  if (!debuggee_ || file >= debuggee_->rules().program().sources.files.size()) throw Refusal("there is no such source");
  return {{"content", debuggee_->rules().program().sources.files[file]->text()}};
}

Json Adapter::stackTrace(const Json& arguments) {
  const Stop& stop = stopped();
  const Program& program = debuggee_->rules().program();
  const size_t total = std::max<size_t>(stop.frames.size(), 1);
  const size_t levels = arguments.value("levels", size_t{0});
  Json frames = Json::array();
  for (size_t depth = total - std::min(arguments.value("startFrame", size_t{0}), total);
       depth > 0 && (levels == 0 || frames.size() < levels); --depth) {
    Json frame{{"id", depth}, {"name", "the commit"}, {"line", 0}, {"column", 0}};
    Span span = stop.span;
    if (!stop.frames.empty()) {
      const Frame& call = stop.frames[depth - 1];
      frame["name"] = program.functions[call.function].name;
      if (depth < total || !span.valid())
        span = call.moment == 0 ? program.functions[call.function].span : call.statement;
    }
    if (span.file < program.sources.files.size()) {
      const LineColumn place = program.sources[span.file].position(span.begin);
      frame["source"] = sourceOf(span.file);
      frame["line"] = place.line - 1 + firstLine_;
      frame["column"] = place.column - 1 + firstColumn_;
    }
    frames.push_back(std::move(frame));
  }
  return {{"stackFrames", std::move(frames)}, {"totalFrames", total}};
}

Json Adapter::scopes(const Json& arguments) {
  const Frame* frame = frameOf(arguments);
  Json scopes = Json::array();
  const auto add = [&](const char* name, Container container) {
    scopes.push_back({{"name", name}, {"variablesReference", referenceTo(std::move(container))}, {"expensive", false}});
  };
  if (frame != nullptr && frame->moment != 0) {
    add("Locals", ValuePath{frame->moment});
    if (debuggee_->rules().program().functions[frame->function].hasSelf)
      add("self", ValuePath{frame->moment, nullptr, {0}});
  }
  add("Pending writes", std::nullopt);
  return {{"scopes", std::move(scopes)}};
}

Json Adapter::variables(const Json& arguments) {
  const Container container = containerOf(arguments);
  Json list = Json::array();
  if (!container) {
    for (const std::string& write : stop_.writes)
      list.push_back({{"name", std::to_string(list.size() + 1)}, {"value", write}, {"variablesReference", 0}});
    return {{"variables", std::move(list)}};
  }
  for (const Variable& part : inspect(*debuggee_, statements_.value(), *container).parts) {
    ValuePath path = *container;
    path.parts.push_back(list.size());
    list.push_back({{"name", part.name},
                    {"value", part.text},
                    {"type", part.type},
                    {"variablesReference", part.hasParts ? referenceTo(std::move(path)) : 0}});
  }
  return {{"variables", std::move(list)}};
}

Json Adapter::evaluate(const Json& arguments) {
  const Frame* frame = frameOf(arguments);
  if (frame == nullptr || frame->moment == 0) throw Refusal("choose a frame that stands at a statement");
  const ValuePath path{frame->moment,
                       debuggee_->rulesWith({{{frame->statement, {arguments.at("expression").get<std::string>()}}}})};
  const Variable value = inspect(*debuggee_, statements_.value(), path).value;
  return {{"result", value.text}, {"type", value.type}, {"variablesReference", value.hasParts ? referenceTo(path) : 0}};
}

Json Adapter::exceptionInfo(const Json& /*arguments*/) {
  if (stopped().reason != "exception") throw Refusal("the game has not stopped at an error");
  return {{"exceptionId", stop_.when}, {"description", stop_.text}, {"breakMode", "always"}};
}

}  // namespace pbml::dap
