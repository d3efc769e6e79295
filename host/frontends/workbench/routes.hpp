#pragma once

#include <mutex>
#include <string>

#include "host/frontends/web/query.hpp"
#include "host/frontends/workbench/bench.hpp"
#include "host/frontends/workbench/time_machine.hpp"
#include "modules/web/interface.hpp"

namespace pbml::workbench {

/// Answers the workbench's page, on the bench's thread. The routes are that page's own, and may change with it.
class Routes {
 public:
  explicit Routes(Bench& bench);

  /// All that the page shows at once, as JSON.
  std::string state();
  web::Response answer(const web::Request& request);
  /// Any thread may tell it why a turn could not run. It is shown until the game or its rules change.
  void noteFailure(const std::exception& failure);

 private:
  void waves(const web::Query& query, JsonWriter& json);
  void inspect(const web::Query& query, JsonWriter& json);
  void why(const web::Query& query, JsonWriter& json);
  void sources(const web::Query& query, JsonWriter& json);
  void run(const web::Query& query, JsonWriter& json);
  void seat(const web::Query& query, JsonWriter& json);
  void branch(const web::Query& query, JsonWriter& json);
  void goBack(const web::Query& query, JsonWriter& json);
  void test(const web::Query& query, JsonWriter& json);
  Instant instantOf(const web::Query& query);
  void writeSeats(JsonWriter& json, const storage::Status& status);

  Bench& bench_;
  TimeMachine timeMachine_;
  storage::Entry headOfFailure_;
  std::mutex mutex_;
  std::string failure_;
};

}  // namespace pbml::workbench
