#include "host/frontends/web/choices_route.hpp"

#include "host/engine/choices/next_choices.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/rules/words.hpp"
#include "host/storage/errors.hpp"
#include "vm/choices/terms.hpp"

namespace pbml::web {

namespace {

void writeMembers(JsonWriter& json, const host::Choice& choice) {
  json.member("order", choice.order);
  json.member("label", choice.label);
  json.member("object", choice.object);
}

void writeParameter(JsonWriter& json, const host::NextChoices& next, const Program& program) {
  json.member("name", next.parameter->name);
  json.member("type", program.typeName(vm::itemTypeOf(program, *next.parameter)));
  json.member("list", program.types[next.parameter->type].kind == TypeKind::List);
  json.member("typed", next.takesAnyValue);
  json.member("from", next.range ? std::optional(next.range->first) : std::nullopt);
  json.member("to", next.range ? std::optional(next.range->second) : std::nullopt);
}

void writeNext(JsonWriter& json, const host::NextChoices& next, const Program& program) {
  json.member("legal", next.mayEnd);
  json.key("parameter");
  next.parameter == nullptr ? json.null() : json.object([&] { writeParameter(json, next, program); });
  json.key("choices").list(next.choices,
                           [&](const host::Choice& choice) { json.object([&] { writeMembers(json, choice); }); });
  json.member("more", next.cutShort);
}

void writeChoices(JsonWriter& json, const Call& call, host::Session& session) {
  host::OrderBuilder builder;
  const host::SeatId seat = host::findSeat(session.seats(), call.player).value();
  session.openBuilder(builder, seat, host::readSheet(call.request.body, session.seats()));
  const auto writeAfter = [&](const std::string& beginning) {
    writeNext(json, host::nextChoices(builder, session.rules().vocabulary(), session.knower(seat), beginning),
              session.rules().program());
  };
  json.member("turn", session.turnToOrder());
  if (const std::optional<std::string> beginning = call.query().parameter("order"))
    return writeAfter(cleanLine(*beginning));

  const int64_t player = session.game().world().numberOf(session.player(seat));
  const std::optional<int64_t> ahead =
      call.query().parameter("ahead") == "player" ? player : call.query().number("ahead");
  json.member("player", player);
  json.key("offers").list(host::offeredCommands(builder), [&](const host::OfferedCommand& offer) {
    json.object([&] {
      writeMembers(json, offer.start);
      json.member("command", offer.command->name);
      json.member("help", offer.command->doc);
      json.member("question", offer.command->isQuestion());
      json.member("parameters", offer.command->parameters.size() - offer.command->filled);
      if (offer.start.object == ahead) json.key("next").object([&] { writeAfter(offer.start.order); });
    });
  });
}

}  // namespace

Response postChoices(const Call& call) {
  Response response;
  call.game.inspect([&](host::Session& session) {
    try {
      response = jsonResponse([&](JsonWriter& json) { writeChoices(json, call, session); });
    } catch (const host::Refusal& reason) {
      response = errorResponse(409, reason.what());
    }
  });
  return response;
}

}  // namespace pbml::web
