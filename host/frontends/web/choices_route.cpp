#include "host/frontends/web/choices_route.hpp"

#include "host/engine/choices/next_choices.hpp"
#include "host/engine/orders/sheet.hpp"
#include "host/engine/orders/words.hpp"
#include "host/storage/errors.hpp"
#include "vm/choices/terms.hpp"

namespace pbml::web {

namespace {

void writeMembers(JsonWriter& json, const host::Choice& choice) {
  json.member("order", choice.order);
  json.member("label", choice.label);
  json.member("object", choice.object);
}

void writeOffers(JsonWriter& json, host::OrderBuilder& builder) {
  json.key("offers").list(host::offeredCommands(builder), [&](const host::OfferedCommand& offer) {
    json.object([&] {
      writeMembers(json, offer.start);
      json.member("command", offer.command->name);
      json.member("help", offer.command->doc);
    });
  });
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

}  // namespace

void writeChoices(JsonWriter& json, const Call& call) {
  const auto beginning = call.request.query.find("order");
  std::optional<std::string> refusal;
  call.game.inspect([&](host::Session& session) {
    host::OrderBuilder builder;
    const host::SeatId seat = host::findSeat(session.seats(), call.player).value();
    session.openBuilder(builder, seat, host::readSheet(call.request.body, session.seats()));
    json.member("turn", session.turnToOrder());
    if (beginning == call.request.query.end()) return writeOffers(json, builder);
    try {
      writeNext(
          json,
          host::nextChoices(builder, session.rules().vocabulary(), session.knower(seat), cleanLine(beginning->second)),
          session.rules().program());
    } catch (const host::Refusal& reason) {
      refusal = reason.what();
    }
  });
  if (refusal) throw storage::Refusal(*refusal);
}

}  // namespace pbml::web
