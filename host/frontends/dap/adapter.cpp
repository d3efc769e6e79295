#include "host/frontends/dap/adapter.hpp"

#include <fmt/format.h>

#include "core/diagnostics/render.hpp"
#include "host/engine/report/wording.hpp"
#include "host/engine/rules/words.hpp"

namespace pbml::dap {

namespace {

constexpr int kThread = 1;

/// Copying JSON recurses, so a message is not let nest deeper than any request does.
Json parseRequest(std::string_view body) {
  constexpr int kDeepest = 16;
  return Json::parse(
      body, [](int depth, Json::parse_event_t, const Json&) { return depth <= kDeepest; }, false);
}

std::string objectOf(const std::function<void(JsonWriter&)>& writeMembers) {
  std::string text;
  JsonWriter json(text);
  json.object([&] { writeMembers(json); });
  return text;
}

}  // namespace

void Adapter::receive(std::string_view body) {
  const Json request = parseRequest(body);
  const auto member = [&](const char* name) { return request.is_object() ? request.value(name, Json()) : Json(); };
  if (!member("seq").is_number_integer() || !member("command").is_string()) {
    say("important", "A message that is no request was passed over.\n");
    return sendEvents();
  }
  const auto command = member("command").get<std::string>();
  const Json arguments = member("arguments").is_null() ? Json::object() : member("arguments");
  std::string answer = "{}";
  std::optional<std::string> refusal;
  try {
    answer = objectOf([&](JsonWriter& json) { dispatch(command, arguments, json); });
  } catch (const Json::exception& error) {
    refusal = fmt::format("an argument is missing or of the wrong type: {}", error.what());
  } catch (const std::exception& error) {
    refusal = error.what();
  }
  send("response", [&](JsonWriter& json) {
    json.member("request_seq", member("seq").get<int64_t>());
    json.member("command", command);
    json.member("success", !refusal);
    if (refusal) json.member("message", *refusal);
    json.key("body").verbatim(answer);
  });
  sendEvents();
}

template <Step::Kind Kind, bool IsBackward>
void Adapter::resume(const Json& /*arguments*/, JsonWriter& body) {
  const Stop& stop = stopped();
  step_ = Step{Kind, stop.frames.empty() ? 0 : stop.frames.back().serial, IsBackward};
  body.member("allThreadsContinued", true);
}

void Adapter::dispatch(const std::string& command, const Json& arguments, JsonWriter& body) {
  static const std::map<std::string_view, void (Adapter::*)(const Json&, JsonWriter&)> kHandlers = {
      {"initialize", &Adapter::initialize},
      {"launch", &Adapter::launch},
      {"configurationDone", &Adapter::configurationDone},
      {"threads", &Adapter::threads},
      {"continue", &Adapter::resume<Step::Kind::Continue>},
      {"next", &Adapter::resume<Step::Kind::Over>},
      {"stepIn", &Adapter::resume<Step::Kind::In>},
      {"stepOut", &Adapter::resume<Step::Kind::Out>},
      {"stepBack", &Adapter::resume<Step::Kind::Over, true>},
      {"reverseContinue", &Adapter::resume<Step::Kind::Continue, true>},
      {"pause", &Adapter::pause},
      {"terminate", &Adapter::terminate},
      {"disconnect", &Adapter::disconnect},
      {"setBreakpoints", &Adapter::setBreakpoints},
      {"setExceptionBreakpoints", &Adapter::setExceptionBreakpoints},
      {"dataBreakpointInfo", &Adapter::dataBreakpointInfo},
      {"setDataBreakpoints", &Adapter::setDataBreakpoints},
      {"stackTrace", &Adapter::stackTrace},
      {"scopes", &Adapter::scopes},
      {"variables", &Adapter::variables},
      {"evaluate", &Adapter::evaluate},
      {"exceptionInfo", &Adapter::exceptionInfo},
      {"source", &Adapter::source}};
  const auto handler = kHandlers.find(command);
  if (handler == kHandlers.end()) throw Refusal(fmt::format("the request {} is not supported", host::echo(command)));
  (this->*handler->second)(arguments, body);
}

void Adapter::send(const char* type, const WriteMembers& writeMembers) {
  host_.send(objectOf([&](JsonWriter& json) {
    json.member("seq", ++messagesSent_);
    json.member("type", type);
    writeMembers(json);
  }));
}

void Adapter::queueEvent(const char* name, const WriteMembers& writeBody) {
  events_.emplace_back(name, objectOf(writeBody));
}

void Adapter::sendEvents() {
  for (const auto& event : std::exchange(events_, {})) {
    send("event", [&](JsonWriter& json) {
      json.member("event", event.first);
      json.key("body").verbatim(event.second);
    });
  }
}

void Adapter::say(const char* category, const std::string& text) {
  if (text.empty()) return;
  queueEvent("output", [&](JsonWriter& body) {
    body.member("category", category);
    body.member("output", text);
  });
}

void Adapter::initialize(const Json& arguments, JsonWriter& body) {
  if (arguments.value("pathFormat", "path") != "path") throw Refusal("`pathFormat` must be `path`");
  firstLine_ = arguments.value("linesStartAt1", true) ? 1 : 0;
  firstColumn_ = arguments.value("columnsStartAt1", true) ? 1 : 0;
  queueEvent("initialized");
  for (const char* ability :
       {"supportsConfigurationDoneRequest", "supportsConditionalBreakpoints", "supportsDataBreakpoints",
        "supportsEvaluateForHovers", "supportsExceptionInfoRequest", "supportsStepBack", "supportsTerminateRequest"})
    body.member(ability, true);
  const auto writeFilter = [&](const char* filter, const char* label, bool isOn) {
    body.object([&] {
      body.member("filter", filter);
      body.member("label", label);
      body.member("default", isOn);
    });
  };
  body.key("exceptionBreakpointFilters").list([&] {
    writeFilter("errors", "Run-time errors", true);
    writeFilter("require", "Failed `require`s", false);
  });
}

void Adapter::launch(const Json& arguments, JsonWriter& /*body*/) {
  if (debuggee_) throw Refusal("a game has been launched already");
  stopsAtAll_ = !arguments.value("noDebug", false);
  isAtEntry_ = stopsAtAll_ && arguments.value("stopOnEntry", false);
  debuggee_ = std::make_unique<Debuggee>(launchOf(arguments, host_.openOrders), host_.rules, host_.game);
  statements_.emplace(debuggee_->rules().program());
  for (const auto& placed : placeBreakpoints()) {
    queueEvent("breakpoint", [&](JsonWriter& json) {
      json.member("reason", "changed");
      writePlacement(json.key("breakpoint"), placed.first, placed.second);
    });
  }
  step_ = Step{isAtEntry_ ? Step::Kind::In : Step::Kind::Continue};
}

void Adapter::configurationDone(const Json& /*arguments*/, JsonWriter& /*body*/) { isConfigured_ = true; }

// NOLINTNEXTLINE(readability-make-member-function-const): All handlers have one type.
void Adapter::threads(const Json& /*arguments*/, JsonWriter& body) {
  body.key("threads").list([&] {
    body.object([&] {
      body.member("id", kThread);
      body.member("name", stop_.when.empty() ? "the game" : stop_.when);
    });
  });
}

void Adapter::pause(const Json& /*arguments*/, JsonWriter& /*body*/) {
  if (!isRunning()) throw Refusal("the game is not running");
  if (stop_.moment == 0) {
    step_ = Step{Step::Kind::In};
  } else {
    stop_.reason = "pause";
    announceStop(stop_);
  }
}

void Adapter::terminate(const Json& /*arguments*/, JsonWriter& /*body*/) { end(0); }

void Adapter::disconnect(const Json& /*arguments*/, JsonWriter& /*body*/) { isDisconnected_ = true; }

void Adapter::run() {
  try {
    playScene();
  } catch (const std::exception& error) {
    say("stderr", fmt::format("{}\n", error.what()));
    end(2);
  }
  sendEvents();
}

void Adapter::playScene() {
  const Breakpoints none{.statements = {}, .writes = {}, .errors = false};
  const Step step = step_.value();
  Stepper stepper(stopsAtAll_ ? breakpoints_ : none, step, stop_.moment, host_.inputIsWaiting);
  const Tracker tracker(*debuggee_, rulesWithConditions_ ? *rulesWithConditions_ : debuggee_->rules(), stepper);
  const auto news = std::ranges::mismatch(tracker.output(), outputSent_).in1;
  say("stdout", {news, tracker.output().end()});
  if (news != tracker.output().end()) outputSent_ = tracker.output();

  if (const std::optional<Stop>& stop = stepper.stop()) {
    if (!stop->reason.empty()) return announceStop(*stop);
    stop_ = *stop;
  } else if (step.isBackward) {
    // Nothing earlier in the scene is a stop, so it goes back to its first statement.
    stop_ = {};
    step_ = Step{Step::Kind::In};
  } else {
    finishScene(tracker);
  }
}

void Adapter::announceStop(Stop stop) {
  stop_ = std::move(stop);
  step_.reset();
  containers_.clear();
  if (std::exchange(isAtEntry_, false)) stop_.reason = "entry";
  queueEvent("stopped", [&](JsonWriter& body) {
    body.member("reason", stop_.reason);
    body.member("threadId", kThread);
    body.member("allThreadsStopped", true);
    if (stop_.text.empty()) return;
    body.member("text", stop_.text);
    body.member("description", stop_.text);
  });
}

void Adapter::finishScene(const Tracker& tracker) {
  const host::Session& session = tracker.session();
  if (const std::optional<Diagnostic>& failure = tracker.failure()) {
    say("stderr", renderText(*failure, session.rules().program().sources));
    return end(1);
  }
  for (const host::Seat& seat : session.seats()) {
    for (const host::OrderRecord& order : seat.orders) {
      if (order.status == host::OrderStatus::Refused)
        say("console", fmt::format("{}'s order `{}` was refused: {}\n", seat.name, order.text, order.reason));
    }
  }
  if (session.isWaiting())
    say("console",
        fmt::format("The turn waits for {}.\n", host::listInWords(session.namesOf(session.waitingFor()), "and")));
  if (debuggee_->isTest()) say("console", "The test passed.\n");
  stop_ = {};
  outputSent_.clear();
  if (step_) step_->serial = 0;
  if (!debuggee_->advance(session)) end(0);
}

void Adapter::end(int status) {
  step_.reset();
  stop_ = {};
  queueEvent("exited", [&](JsonWriter& body) { body.member("exitCode", status); });
  queueEvent("terminated");
}

}  // namespace pbml::dap
