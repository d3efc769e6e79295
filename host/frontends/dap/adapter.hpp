#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/json/writer.hpp"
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
  struct Placement {
    /// Why there is none, or empty.
    std::string refusal;
    int64_t line = 0;
  };
  using WriteMembers = std::function<void(JsonWriter&)>;
  /// What a `variablesReference` stands for: the writes, or a value.
  using Container = std::optional<ValuePath>;

  // adapter.cpp: each writes the members of its response's body.
  void initialize(const Json& arguments, JsonWriter& body);
  void launch(const Json& arguments, JsonWriter& body);
  void configurationDone(const Json& arguments, JsonWriter& body);
  void threads(const Json& arguments, JsonWriter& body);
  template <Step::Kind Kind, bool IsBackward = false>
  void resume(const Json& arguments, JsonWriter& body);
  void pause(const Json& arguments, JsonWriter& body);
  void terminate(const Json& arguments, JsonWriter& body);
  void disconnect(const Json& arguments, JsonWriter& body);
  void dispatch(const std::string& command, const Json& arguments, JsonWriter& body);
  /// It is sent after the present response.
  void queueEvent(
      const char* name, const WriteMembers& writeBody = [](JsonWriter&) {});
  void send(const char* type, const WriteMembers& writeMembers);
  void sendEvents();
  void say(const char* category, const std::string& text);
  void announceStop(Stop stop);
  void playScene();
  void finishScene(const Tracker& tracker);
  void end(int status);

  // adapter_breakpoints.cpp
  void setBreakpoints(const Json& arguments, JsonWriter& body);
  void setExceptionBreakpoints(const Json& arguments, JsonWriter& body);
  void dataBreakpointInfo(const Json& arguments, JsonWriter& body);
  void setDataBreakpoints(const Json& arguments, JsonWriter& body);
  /// Ties the client's breakpoints to statements, and gives the verdict on each by its id.
  std::map<int64_t, Placement> placeBreakpoints();
  /// Gives the line of its statement.
  int64_t placeBreakpoint(const SourceBreakpoint& breakpoint, FileId file, Debugging& conditions);
  void writePlacement(JsonWriter& json, int64_t id, const Placement& placement) const;
  FileId fileAt(const std::string& path) const;

  // adapter_inspection.cpp
  void stackTrace(const Json& arguments, JsonWriter& body);
  void scopes(const Json& arguments, JsonWriter& body);
  void variables(const Json& arguments, JsonWriter& body);
  void evaluate(const Json& arguments, JsonWriter& body);
  void exceptionInfo(const Json& arguments, JsonWriter& body);
  void source(const Json& arguments, JsonWriter& body);
  const Stop& stopped() const;
  /// Null for the frame that stands in where no code runs.
  const Frame* frameOf(const Json& arguments) const;
  const Container& containerOf(const Json& arguments) const;
  size_t referenceTo(Container container);
  void writeSource(JsonWriter& json, FileId file) const;
  void writeFrame(JsonWriter& json, size_t depth) const;

  Host host_;
  int64_t messagesSent_ = 0;
  /// Each has its name, and its body as JSON.
  std::vector<std::pair<const char*, std::string>> events_;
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
