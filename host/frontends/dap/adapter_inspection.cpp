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

void Adapter::writeSource(JsonWriter& json, FileId file) const {
  const SourceSet& sources = debuggee_->rules().program().sources;
  std::string onDisk;
  if (!debuggee_->isStoredGame() && !sources[file].path().starts_with('<')) onDisk = sources.displayPath(file);
  for (const auto& [path, breakpoints] : sourceBreakpoints_) {
    if (path.starts_with('/') && fileAt(path) == file) onDisk = path;
  }
  json.object([&] {
    json.member("name", sources[file].path());
    onDisk.empty() ? json.member("sourceReference", file + 1) : json.member("path", onDisk);
  });
}

void Adapter::source(const Json& arguments, JsonWriter& body) {
  const auto file = arguments.at("sourceReference").get<size_t>() - 1;
  if (!debuggee_ || file >= debuggee_->rules().program().sources.files.size()) throw Refusal("there is no such source");
  body.member("content", debuggee_->rules().program().sources.files[file]->text());
}

void Adapter::writeFrame(JsonWriter& json, size_t depth) const {
  const Program& program = debuggee_->rules().program();
  std::string_view name = "the commit";
  Span span = stop_.span;
  if (!stop_.frames.empty()) {
    const Frame& call = stop_.frames[depth - 1];
    name = program.functions[call.function].name;
    if (depth < stop_.frames.size() || !span.valid())
      span = call.moment == 0 ? program.functions[call.function].span : call.statement;
  }
  const bool hasSource = span.file < program.sources.files.size();
  const LineColumn place = hasSource ? program.sources[span.file].position(span.begin) : LineColumn();
  json.object([&] {
    json.member("id", depth);
    json.member("name", name);
    json.member("line", hasSource ? place.line - 1 + firstLine_ : 0);
    json.member("column", hasSource ? place.column - 1 + firstColumn_ : 0);
    if (hasSource) writeSource(json.key("source"), span.file);
  });
}

void Adapter::stackTrace(const Json& arguments, JsonWriter& body) {
  const size_t total = std::max<size_t>(stopped().frames.size(), 1);
  const size_t innermost = total - std::min(arguments.value("startFrame", size_t{0}), total);
  const size_t levels = arguments.value("levels", size_t{0});
  body.key("stackFrames").list([&] {
    for (size_t depth = innermost; depth > 0 && (levels == 0 || innermost - depth < levels); --depth)
      writeFrame(body, depth);
  });
  body.member("totalFrames", total);
}

void Adapter::scopes(const Json& arguments, JsonWriter& body) {
  const Frame* frame = frameOf(arguments);
  const auto writeScope = [&](const char* name, Container container) {
    body.object([&] {
      body.member("name", name);
      body.member("variablesReference", referenceTo(std::move(container)));
      body.member("expensive", false);
    });
  };
  body.key("scopes").list([&] {
    if (frame != nullptr && frame->moment != 0) {
      writeScope("Locals", ValuePath{frame->moment});
      if (debuggee_->rules().program().functions[frame->function].hasSelf)
        writeScope("self", ValuePath{frame->moment, nullptr, {0}});
    }
    writeScope("Pending writes", std::nullopt);
  });
}

void Adapter::variables(const Json& arguments, JsonWriter& body) {
  const Container container = containerOf(arguments);
  size_t count = 0;
  if (!container) {
    return body.key("variables").list(stop_.writes, [&](const std::string& write) {
      body.object([&] {
        body.member("name", std::to_string(++count));
        body.member("value", write);
        body.member("variablesReference", 0);
      });
    });
  }
  const ValuePath& whole = *container;
  body.key("variables").list(inspect(*debuggee_, statements_.value(), whole).parts, [&](const Variable& part) {
    ValuePath path = whole;
    path.parts.push_back(count++);
    body.object([&] {
      body.member("name", part.name);
      body.member("value", part.text);
      body.member("type", part.type);
      body.member("variablesReference", part.hasParts ? referenceTo(std::move(path)) : 0);
    });
  });
}

void Adapter::evaluate(const Json& arguments, JsonWriter& body) {
  const Frame* frame = frameOf(arguments);
  if (frame == nullptr || frame->moment == 0) throw Refusal("choose a frame that stands at a statement");
  const ValuePath path{frame->moment,
                       debuggee_->rulesWith({{{frame->statement, {arguments.at("expression").get<std::string>()}}}})};
  const Variable value = inspect(*debuggee_, statements_.value(), path).value;
  body.member("result", value.text);
  body.member("type", value.type);
  body.member("variablesReference", value.hasParts ? referenceTo(path) : 0);
}

void Adapter::exceptionInfo(const Json& /*arguments*/, JsonWriter& body) {
  if (stopped().reason != "exception") throw Refusal("the game has not stopped at an error");
  body.member("exceptionId", stop_.when);
  body.member("description", stop_.text);
  body.member("breakMode", "always");
}

}  // namespace pbml::dap
