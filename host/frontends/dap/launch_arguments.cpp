#include "host/frontends/dap/launch_arguments.hpp"

#include <algorithm>

namespace pbml::dap {

namespace {

/// A seed or an option may be written without quotes.
std::string plainText(const Json& value) {
  return value.is_number() || value.is_boolean() ? value.dump() : value.get<std::string>();
}

}  // namespace

Launch launchOf(const Json& arguments, const OrdersOpener& openOrders) {
  if (!arguments.contains("program")) throw Refusal("`program` must name a world's or a game's folder");
  Launch launch{std::filesystem::absolute(arguments.at("program").get<std::string>()).lexically_normal()};
  for (const std::string& name : arguments.value("players", std::vector<std::string>()))
    launch.entrants.push_back({name});
  for (const std::string& name : arguments.value("bots", std::vector<std::string>())) {
    const auto seated = std::ranges::find(launch.entrants, name, &host::Entrant::name);
    (seated == launch.entrants.end() ? launch.entrants.emplace_back(host::Entrant{name}) : *seated).bot = true;
  }
  for (const auto& [bot, text] : arguments.value("strategies", std::map<std::string, std::string>())) {
    const std::optional<host::Strategy> strategy = host::Strategy::parse(text);
    if (!strategy) throw Refusal(host::Strategy::faultOf(text));
    launch.strategies.push_back({bot, *strategy});
  }
  if (arguments.contains("options")) {
    for (const auto& option : arguments.at("options").items()) launch.options[option.key()] = plainText(option.value());
  }
  if (arguments.contains("seed")) launch.seed = plainText(arguments.at("seed"));
  if (arguments.contains("test")) launch.test = arguments.at("test").get<std::string>();
  if (arguments.contains("orders")) launch.readOrders = openOrders(arguments.at("orders").get<std::string>());
  launch.turns = arguments.value("turns", int64_t{1});
  return launch;
}

}  // namespace pbml::dap
