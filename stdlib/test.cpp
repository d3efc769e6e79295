#include "stdlib/functions.hpp"

namespace pbml::stdlib {
namespace {

vm::TestDriver& settledDriver(const NativeCall& call) {
  vm::GameState& state = call.machine.state;
  // The checker keeps these calls within tests; this guards against a `.pbc` that it did not make.
  if (!state.settleForTest) throw Fault(Code::NotPure, "the `Test` library works only in a `test` block");
  state.settleForTest();
  return *state.testDriver;
}

Slot listOfStrings(const std::vector<std::string>& texts) {
  Local list;
  for (const std::string& text : texts) vm::pushItem(*list, *Local(vm::makeString(text)), true);
  return list.take();
}

}  // namespace

Slot testSettle(const NativeCall& call) {
  settledDriver(call);
  return 0;
}

Slot testOrders(const NativeCall& call) {
  settledDriver(call).orders(playerArgument(call, "Test::orders"), asText(call[1]));
  return 0;
}

Slot testPhase(const NativeCall& call) {
  settledDriver(call).phase(phaseArgument(call));
  return 0;
}

Slot testTurn(const NativeCall& call) {
  settledDriver(call).turn();
  return 0;
}

Slot testUntil(const NativeCall& call) {
  settledDriver(call).until(asText(call[0]));
  return 0;
}

Slot testJoin(const NativeCall& call) { return settledDriver(call).join(asText(call[0])); }

Slot testLegalOrders(const NativeCall& call) {
  return listOfStrings(settledDriver(call).legalOrders(playerArgument(call, "Test::legalOrders")));
}

Slot testReport(const NativeCall& call) {
  return vm::makeString(settledDriver(call).report(playerArgument(call, "Test::report")));
}

Slot testRefusals(const NativeCall& call) {
  return listOfStrings(settledDriver(call).refusals(playerArgument(call, "Test::refusals")));
}
Slot testMessages(const NativeCall& call) {
  return listOfStrings(settledDriver(call).messages(playerArgument(call, "Test::messages")));
}

Slot testWinners(const NativeCall& call) {
  settledDriver(call);
  return vm::makeList(call.machine.state.progress.winners, false);
}

}  // namespace pbml::stdlib
