#include "compiler/sema/bodies/targets.hpp"

#include <algorithm>
#include <utility>

#include "compiler/sema/declare/lookup.hpp"

namespace pbml::sema {
namespace {

bool readsPart(const Node& read) {
  return read.is(Opcode::ListItem) || read.is(Opcode::MapValue) || read.is(Opcode::StructField);
}

}  // namespace

Target splitTarget(const Node* read) {
  Target target;
  for (; readsPart(*read); read = read->children[0]) {
    target.path.push_back(read->is(Opcode::StructField) ? read->first : kNone);
    if (!read->is(Opcode::StructField)) target.keys.push_back(read->children[1]);
  }
  target.root = read;
  std::reverse(target.path.begin(), target.path.end());
  std::reverse(target.keys.begin(), target.keys.end());
  return target;
}

const Node* pinTarget(Body& body, const Node* read, NodeList& steps) {
  NodeList children = read->children;
  for (size_t index = 0; index < children.size(); ++index) {
    const bool isWhole = index == 0 && readsPart(*read);
    children[index] = isWhole ? pinTarget(body, children[index], steps) : body.evaluateOnce(children[index], steps);
  }
  return body.operation(read->opcode, read->type, read->span, std::move(children), {read->first});
}

uint32_t placeOf(Body& body, const Target& target) {
  return body.model().intern.place({target.root->first, target.path});
}

NodeList objectAndKeys(const Target& target) {
  NodeList operands = target.root->children;
  operands.insert(operands.end(), target.keys.begin(), target.keys.end());
  return operands;
}

bool requireAssignableLocal(Body& body, const Node& root) {
  const Symbol* local = root.is(Opcode::LoadLocal) ? body.symbolOfLocal(root.first) : nullptr;
  if (local != nullptr && local->kind != SymbolKind::LoopVariable) return true;
  const std::string_view source = body.model().source(root.span);
  if (local != nullptr) {
    body.report(Code::ReadOnly, root.span, "the loop variable `{}` cannot be changed", local->name)
        .advise("copy it into a local; to change the list, loop over its indexes; to skip, use `for (;;)` or `while`");
  } else if (root.is(Opcode::LoadId)) {
    body.report(Code::ReadOnly, root.span, "an object's `id` never changes").advise("declare an attribute of your own");
  } else if (root.is(Opcode::Constant)) {
    body.report(Code::ReadOnly, root.span, "`{}` is constant", source)
        .advise("copy it into a local, or keep what changes in an attribute of `World`");
  } else {
    body.report(Code::ReadOnly, root.span, "this is a value, not a variable, so it cannot be changed")
        .advise("put it in a local first: `var copy = …;`");
  }
  return false;
}

bool requireWritableAttribute(Body& body, const Node& root) {
  Model& model = body.model();
  const MemberRef& member = model.program.members[root.first];
  const Attribute& attribute = attributeOf(model, root.first);
  const bool isFamily = model.objects[member.receiver].fieldOf(attribute) <= kOwnerField;
  if (!isFamily || member.receiver > kPlayerClass) return requireWritable(model, attribute, root.span);
  body.report(Code::ReadOnly, root.span, "the `{}` of {} never changes", attribute.name,
              member.receiver == kWorldClass ? "the world" : "a player")
      .advise("declare an attribute of your own");
  return false;
}

}  // namespace pbml::sema
