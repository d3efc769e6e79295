#include <algorithm>

#include "compiler/sema/calls/calls.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

bool callsNative(const Node& node, Conduct conduct) {
  return node.is(Opcode::CallNative) && kNatives.at(node.first).conduct == conduct;
}

bool isAnyOf(const Node& node, std::initializer_list<Opcode> opcodes) {
  return node.kind == NodeKind::Operation && std::find(opcodes.begin(), opcodes.end(), node.opcode) != opcodes.end();
}

}  // namespace

bool changesWorld(const Node& node) {
  return isAnyOf(node, {Opcode::Write, Opcode::StoreAttribute, Opcode::Goto, Opcode::New, Opcode::Destroy, Opcode::Emit,
                        Opcode::Vote, Opcode::Pending}) ||
         callsNative(node, Conduct::Changes) || drivesGame(node);
}

bool drawsRandom(const Node& node) { return callsNative(node, Conduct::Draws); }

bool readsWorld(const Node& node) {
  return isAnyOf(node, {Opcode::World, Opcode::LoadAttribute, Opcode::LoadBase, Opcode::LoadId, Opcode::All,
                        Opcode::Children, Opcode::Has, Opcode::Enclosing, Opcode::Effects, Opcode::CallMethod}) ||
         callsNative(node, Conduct::ReadsGame);
}

bool drivesGame(const Node& node) { return callsNative(node, Conduct::DrivesGame); }

bool votesAgain(const Node& node) { return node.is(Opcode::Vote) && node.first == static_cast<uint32_t>(Vote::Again); }

}  // namespace pbml::sema
