#include <algorithm>

#include "compiler/sema/calls/calls.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

bool callsNative(const Node& node, Conduct conduct) {
  return node.is(Opcode::CallNative) && kNatives.at(node.first).conduct == conduct;
}

bool hasEffect(const Node& node, OpcodeEffect effect) {
  return node.kind == NodeKind::Operation && info(node.opcode).effect == effect;
}

}  // namespace

bool changesWorld(const Node& node) {
  return hasEffect(node, OpcodeEffect::UsesJournal) || hasEffect(node, OpcodeEffect::ChangesAtOnce) ||
         callsNative(node, Conduct::Changes) || drivesGame(node);
}

bool drawsRandom(const Node& node) { return callsNative(node, Conduct::Draws); }

bool readsWorld(const Node& node) {
  return hasEffect(node, OpcodeEffect::ReadsWorld) || callsNative(node, Conduct::ReadsGame);
}

bool drivesGame(const Node& node) { return callsNative(node, Conduct::DrivesGame); }

bool votesAgain(const Node& node) { return node.is(Opcode::Vote) && node.first == static_cast<uint32_t>(Vote::Again); }

}  // namespace pbml::sema
