#include "host/frontends/dap/variables.hpp"

#include <fmt/format.h>

#include "host/frontends/inspect/deed_text.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"

namespace pbml::dap {

namespace {

struct Part {
  std::string name;
  TypeId type = kNone;
  vm::Slot value = 0;
  std::string attribute = {};
  bool isStat = false;
};

std::vector<Part> attributesOf(const vm::World& world, vm::Ref object) {
  std::vector<Part> parts;
  if (world.stageOf(object) == vm::Stage::Vacant) return parts;
  const std::vector<Field>& fields = world.declarationOf(object).fields;
  for (FieldId id = 0; id < fields.size(); ++id) {
    const Field& field = fields[id];
    if (!host::isNamedInCode(field)) continue;
    parts.push_back({field.name, field.type, id == kOwnerField ? world.ownerOf(object) : world.stored(object, id),
                     fmt::format("{}.{}", world.idOf(object), field.name), field.kind == FieldKind::Stat});
  }
  return parts;
}

std::vector<Part> partsOf(const vm::World& world, const Part& whole) {
  const Type& type = world.program().types[whole.type];
  if (type.kind == TypeKind::Object) return attributesOf(world, whole.value);
  std::vector<Part> parts;
  if (type.kind == TypeKind::Map) {
    const vm::Local ordered = vm::inKeyOrder(whole.value);
    for (const vm::MapEntry& entry : vm::entriesOf(*ordered)) {
      if (parts.size() == Inspection::kMostParts) break;
      parts.push_back(
          {fmt::format("[{}]", host::shortValueText(world, type.key, entry.key)), type.element, entry.value});
    }
  } else if (type.kind == TypeKind::List) {
    for (const vm::Slot item : vm::itemsOf(whole.value)) {
      if (parts.size() == Inspection::kMostParts) break;
      parts.push_back({fmt::format("[{}]", parts.size()), type.element, item});
    }
  } else if (type.kind == TypeKind::Struct) {
    for (const StructField& field : world.program().structs[type.declaration].fields)
      parts.push_back({field.name, field.type, vm::itemsOf(whole.value)[parts.size()]});
  }
  return parts;
}

Variable variableOf(const vm::World& world, const Part& part) {
  const TypeKind kind = world.program().types[part.type].kind;
  const bool isObject = kind == TypeKind::Object && world.stageOf(part.value) != vm::Stage::Vacant;
  std::string text = isObject ? world.describe(part.value) : host::shortValueText(world, part.type, part.value);
  if (part.isStat) text += " before effects";
  const bool hasParts = isObject || (kind > TypeKind::String && vm::sizeOf(part.value) > 0);
  return {part.name, world.program().typeName(part.type), std::move(text), hasParts, part.attribute};
}

class Inspector : public Pursuit {
 public:
  Inspector(const Statements& statements, const ValuePath& path) : statements_(statements), path_(path) {}

  Inspection result() && {
    if (!found_) throw Refusal(error_);
    return std::move(*found_);
  }

  Next at(const Moment& moment) override {
    if (moment.number < path_.moment) return Next::GoOn;
    if (moment.kind != Moment::Kind::Statement) return Next::Abandon;
    if (path_.rulesWithProbe) return Next::Probe;
    const Function& function = moment.game.program().functions[moment.frames.back().function];
    std::vector<Part> locals;
    for (const uint32_t local : statements_.localsOf(moment.span)) {
      const std::string& name = function.localNames[local].name;
      locals.push_back({name.empty() ? "self" : name, function.locals[local], moment.locals[locals.size()]});
    }
    descend(moment.game.world(), {}, std::move(locals));
    return Next::Abandon;
  }

  bool probed(const Moment& moment, TypeId type, vm::Slot value) override {
    const vm::World& world = moment.game.world();
    const Part whole{"", type, value};
    descend(world, variableOf(world, whole), partsOf(world, whole));
    return false;
  }

  void probeFailed(const Moment& /*moment*/, const Diagnostic& error) override { error_ = error.message; }

 private:
  void descend(const vm::World& world, Variable value, std::vector<Part> parts) {
    for (const size_t index : path_.parts) {
      value = variableOf(world, parts.at(index));
      parts = partsOf(world, parts.at(index));
    }
    found_ = Inspection{std::move(value), {}};
    for (const Part& part : parts) found_->parts.push_back(variableOf(world, part));
  }

  const Statements& statements_;
  const ValuePath& path_;
  std::optional<Inspection> found_;
  std::string error_ = "the game has no steps left for that";
};

}  // namespace

Inspection inspect(Debuggee& debuggee, const Statements& statements, const ValuePath& path) {
  Inspector inspector(statements, path);
  const Tracker tracker(debuggee, path.rulesWithProbe ? *path.rulesWithProbe : debuggee.rules(), inspector);
  return std::move(inspector).result();
}

}  // namespace pbml::dap
