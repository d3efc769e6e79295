#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "host/frontends/dap/launch_arguments.hpp"
#include "host/frontends/dap/stepping.hpp"
#include "host/frontends/dap/variables.hpp"

namespace pbml::dap {

/// Speaks the Debug Adapter Protocol, on one thread.
class Adapter {
 public:
  struct Host {
    std::function<void(const std::string& body)> send;
    std::function<bool()> inputIsWaiting;
    OrdersOpener openOrders;
    host::RulesOptions rules;
    vm::GameOptions game;
  };

  explicit Adapter(Host host) : host_(std::move(host)) {}

  void receive(std::string_view body);
  /// While this holds, call `run` whenever no input waits.
  bool isRunning() const { return step_.has_value() && debuggee_ && isConfigured_; }
  /// Returns at a stop, at the end of a scene, or when input waits.
  void run();
  bool isDisconnected() const { return isDisconnected_; }

 private:
  struct SourceBreakpoint {
    int64_t id = 0;
    int64_t line = 0;
    std::string condition;
  };
  /// What a `variablesReference` stands for: the writes, or a value.
  using Container = std::optional<ValuePath>;

  // adapter.cpp: each gives the body of its response.
  Json initialize(const Json& arguments);
  Json launch(const Json& arguments);
  Json configurationDone(const Json& arguments);
  Json threads(const Json& arguments);
  template <Step::Kind Kind, bool IsBackward = false>
  Json resume(const Json& arguments);
  Json pause(const Json& arguments);
  Json terminate(const Json& arguments);
  Json disconnect(const Json& arguments);
  Json dispatch(const std::string& command, const Json& arguments);
  /// It is sent after the present response.
  void queueEvent(const char* name, Json body = Json::object());
  void sendEvents();
  void say(const char* category, const std::string& text);
  void announceStop(Stop stop);
  void playScene();
  void finishScene(const Tracker& tracker);
  void end(int status);

  // adapter_breakpoints.cpp
  Json setBreakpoints(const Json& arguments);
  Json setExceptionBreakpoints(const Json& arguments);
  Json dataBreakpointInfo(const Json& arguments);
  Json setDataBreakpoints(const Json& arguments);
  /// Ties the client's breakpoints to statements, and gives the verdict on each by its id.
  std::map<int64_t, Json> placeBreakpoints();
  Json placeBreakpoint(const SourceBreakpoint& breakpoint, FileId file, Debugging& conditions);
  FileId fileAt(const std::string& path) const;

  // adapter_inspection.cpp
  Json stackTrace(const Json& arguments);
  Json scopes(const Json& arguments);
  Json variables(const Json& arguments);
  Json evaluate(const Json& arguments);
  Json exceptionInfo(const Json& arguments);
  Json source(const Json& arguments);
  const Stop& stopped() const;
  /// Null for the frame that stands in where no code runs.
  const Frame* frameOf(const Json& arguments) const;
  const Container& containerOf(const Json& arguments) const;
  size_t referenceTo(Container container);
  Json sourceOf(FileId file) const;

  Host host_;
  int64_t messagesSent_ = 0;
  std::vector<Json> events_;
  /// What the client calls the first line and column.
  int64_t firstLine_ = 1;
  int64_t firstColumn_ = 1;
  bool isConfigured_ = false;
  bool isDisconnected_ = false;

  std::unique_ptr<Debuggee> debuggee_;
  std::optional<Statements> statements_;
  bool stopsAtAll_ = true;
  bool isAtEntry_ = false;
  /// Set while the debuggee runs.
  std::optional<Step> step_;
  Stop stop_;
  /// Of the present scene.
  std::string outputSent_;
  std::vector<Container> containers_;

  /// By the client's path, or for a stored game's file its own.
  std::map<std::string, std::vector<SourceBreakpoint>> sourceBreakpoints_;
  int64_t latestBreakpoint_ = 0;
  Breakpoints breakpoints_;
  /// Null unless a breakpoint has a condition.
  std::shared_ptr<const host::Rules> rulesWithConditions_;
};

}  // namespace pbml::dap
