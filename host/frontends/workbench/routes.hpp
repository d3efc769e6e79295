#pragma once

#include <mutex>
#include <string>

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
  using Query = const web::Request&;

  void waves(Query request, JsonWriter& json);
  void inspect(Query request, JsonWriter& json);
  void why(Query request, JsonWriter& json);
  void sources(Query request, JsonWriter& json);
  void run(Query request, JsonWriter& json);
  void seat(Query request, JsonWriter& json);
  void branch(Query request, JsonWriter& json);
  void goBack(Query request, JsonWriter& json);
  void test(Query request, JsonWriter& json);
  Instant instantOf(Query request);
  void writeSeats(JsonWriter& json, const storage::Status& status);

  Bench& bench_;
  TimeMachine timeMachine_;
  storage::Entry headOfFailure_;
  std::mutex mutex_;
  std::string failure_;
};

}  // namespace pbml::workbench
