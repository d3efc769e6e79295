#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "core/json/writer.hpp"
#include "host/engine/bots/bots.hpp"
#include "host/engine/session/session.hpp"
#include "host/frontends/engine/request.hpp"

namespace pbml::engine {

/// Keeps games of one world in memory for another program. docs/engine.md has the requests.
class Engine : private vm::Console {
 public:
  Engine(std::shared_ptr<const Program> program, host::RulesOptions rules, const vm::GameOptions& options);

  /// Both are one line of JSON; the answer ends with a line feed.
  std::string answer(std::string_view line);

 private:
  struct Table {
    std::shared_ptr<const host::Rules> rules;
    host::Strategies strategies;
    vm::GameOptions options;
    std::unique_ptr<host::Session> session = {};
    std::map<host::SeatId, host::OrderSheet> sheets = {};
    /// Made at the first turn.
    std::unique_ptr<host::Bots> bots = {};
  };
  struct Operation;
  static const Operation& operationOf(const Request& request);

  void start(const Request& request, JsonWriter& json);
  void status(const Request& request, JsonWriter& json);
  void legal(const Request& request, JsonWriter& json);
  void submit(const Request& request, JsonWriter& json);
  void advance(const Request& request, JsonWriter& json);
  void report(const Request& request, JsonWriter& json);
  void copy(const Request& request, JsonWriter& json);
  void drop(const Request& request, JsonWriter& json);

  std::shared_ptr<const host::Rules> rulesWith(const vm::OptionValues& values);
  Table& tableOf(const Request& request);
  void keep(Table table, JsonWriter& json);
  void print(std::string_view text) override { printed_ += text; }
  void warn(const Diagnostic& warning) override { warnings_.push_back(textOf(warning)); }
  std::string textOf(const Diagnostic& diagnostic) const;

  std::shared_ptr<const Program> program_;
  host::RulesOptions rulesOptions_;
  vm::GameOptions options_;
  vm::OptionValues latestValues_;
  std::shared_ptr<const host::Rules> latestRules_;
  std::map<int64_t, Table> tables_;
  int64_t latestId_ = 0;
  /// Of the present request.
  std::string printed_;
  std::vector<std::string> warnings_;
};

}  // namespace pbml::engine
