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

}  // namespace

void Adapter::receive(std::string_view body) {
  const Json request = parseRequest(body);
  const auto member = [&](const char* name) { return request.is_object() ? request.value(name, Json()) : Json(); };
  if (!member("seq").is_number_integer() || !member("command").is_string()) {
    say("important", "A message that is no request was passed over.\n");
    return sendEvents();
  }
  Json response{
      {"type", "response"}, {"request_seq", member("seq")}, {"command", member("command")}, {"success", true}};
  const auto refuse = [&](const std::string& message) {
    response["success"] = false;
    response["message"] = message;
    response["body"] = Json::object();
  };
  try {
    const Json arguments = member("arguments");
    response["body"] = dispatch(member("command"), arguments.is_null() ? Json::object() : arguments);
  } catch (const Json::exception& error) {
    refuse(fmt::format("an argument is missing or of the wrong type: {}", error.what()));
  } catch (const std::exception& error) {
    refuse(error.what());
  }
  events_.insert(events_.begin(), std::move(response));
  sendEvents();
}

template <Step::Kind Kind, bool IsBackward>
Json Adapter::resume(const Json& /*arguments*/) {
  const Stop& stop = stopped();
  step_ = Step{Kind, stop.frames.empty() ? 0 : stop.frames.back().serial, IsBackward};
  return {{"allThreadsContinued", true}};
}

Json Adapter::dispatch(const std::string& command, const Json& arguments) {
  static const std::map<std::string_view, Json (Adapter::*)(const Json&)> kHandlers = {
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
  return (this->*handler->second)(arguments);
}

void Adapter::queueEvent(const char* name, Json body) {
  events_.push_back({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
}

void Adapter::sendEvents() {
  for (Json& message : std::exchange(events_, {})) {
    message["seq"] = ++messagesSent_;
    host_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
}

void Adapter::say(const char* category, const std::string& text) {
  if (!text.empty()) queueEvent("output", {{"category", category}, {"output", text}});
}

Json Adapter::initialize(const Json& arguments) {
  if (arguments.value("pathFormat", "path") != "path") throw Refusal("`pathFormat` must be `path`");
  firstLine_ = arguments.value("linesStartAt1", true) ? 1 : 0;
  firstColumn_ = arguments.value("columnsStartAt1", true) ? 1 : 0;
  queueEvent("initialized");
  return {{"supportsConfigurationDoneRequest", true},
          {"supportsConditionalBreakpoints", true},
          {"supportsDataBreakpoints", true},
          {"supportsEvaluateForHovers", true},
          {"supportsExceptionInfoRequest", true},
          {"supportsStepBack", true},
          {"supportsTerminateRequest", true},
          {"exceptionBreakpointFilters",
           {{{"filter", "errors"}, {"label", "Run-time errors"}, {"default", true}},
            {{"filter", "require"}, {"label", "Failed `require`s"}, {"default", false}}}}};
}

Json Adapter::launch(const Json& arguments) {
  if (debuggee_) throw Refusal("a game has been launched already");
  stopsAtAll_ = !arguments.value("noDebug", false);
  isAtEntry_ = stopsAtAll_ && arguments.value("stopOnEntry", false);
  debuggee_ = std::make_unique<Debuggee>(launchOf(arguments, host_.openOrders), host_.rules, host_.game);
  statements_.emplace(debuggee_->rules().program());
  for (auto& [id, verdict] : placeBreakpoints())
    queueEvent("breakpoint", {{"reason", "changed"}, {"breakpoint", std::move(verdict)}});
  step_ = Step{isAtEntry_ ? Step::Kind::In : Step::Kind::Continue};
  return Json::object();
}

Json Adapter::configurationDone(const Json& /*arguments*/) {
  isConfigured_ = true;
  return Json::object();
}

// NOLINTNEXTLINE(readability-make-member-function-const): All handlers have one type.
Json Adapter::threads(const Json& /*arguments*/) {
  return {{"threads", {{{"id", kThread}, {"name", stop_.when.empty() ? "the game" : stop_.when}}}}};
}

Json Adapter::pause(const Json& /*arguments*/) {
  if (!isRunning()) throw Refusal("the game is not running");
  if (stop_.moment == 0) {
    step_ = Step{Step::Kind::In};
  } else {
    stop_.reason = "pause";
    announceStop(stop_);
  }
  return Json::object();
}

Json Adapter::terminate(const Json& /*arguments*/) {
  end(0);
  return Json::object();
}

Json Adapter::disconnect(const Json& /*arguments*/) {
  isDisconnected_ = true;
  return Json::object();
}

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
  Json body{{"reason", stop_.reason}, {"threadId", kThread}, {"allThreadsStopped", true}};
  if (!stop_.text.empty()) body["text"] = body["description"] = stop_.text;
  queueEvent("stopped", std::move(body));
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
  queueEvent("exited", {{"exitCode", status}});
  queueEvent("terminated");
}

}  // namespace pbml::dap
