#include "vm/load/select.hpp"

#include <algorithm>

#include <span>
#include "core/debug/assert.hpp"
#include "vm/ir/counts.hpp"
#include "vm/ir/inputs.hpp"
#include "vm/link/lanes.hpp"
#include "vm/load/op_stream.hpp"

namespace pbml::vm {

namespace {

class OpSelector {
 public:
  OpSelector(Linked& linked, const ir::Code& code, Routine& routine)
      : linked_(linked), program_(linked.program), code_(code), routine_(routine), stream_(code, routine) {}

  void run() {
    std::vector<bool> isTarget(code_.blocks.size());
    for (const ir::Block& block : code_.blocks) {
      if (block.target() != kNone) isTarget[block.target()] = true;
    }
    const ir::Instruction entry{.span = code_.source->span};
    if (routine_.frameSize > Stack::kSmallFrame) {
      stream_.beginInstruction(entry, ir::Counts(code_).slots());
      stream_.add(make::prologue(routine_));
    }
    std::vector<std::optional<ir::Counts>> counts = ir::countsAtStarts(code_);
    for (ir::BlockId block = 0; block < code_.blocks.size(); ++block) {
      stream_.beginBlock(block, isTarget[block]);
      const size_t end = routine_.opsOfInstructions.size() + code_.blocks[block].instructions.size();
      if (counts[block]) selectBlock(code_.blocks[block].instructions, counts[block].value());
      routine_.opsOfInstructions.resize(end, kNone);
    }
    stream_.finish();
  }

 private:
  using Operation = ir::Operation;
  using Register = OpStream::Register;

  void selectBlock(std::span<const ir::Instruction> instructions, ir::Counts& counts) {
    for (size_t index = 0; index < instructions.size(); ++index) {
      current_ = &instructions[index];
      counts.begin(*current_);
      stream_.beginInstruction(*current_, counts.slots());
      const auto op = static_cast<uint32_t>(routine_.ops.size());
      const bool replaces = index + 1 < instructions.size() && selectReplacement(instructions[index + 1]);
      if (!replaces) select();
      routine_.opsOfInstructions.insert(routine_.opsOfInstructions.end(), replaces ? 2 : 1, op);
      counts.finish(*current_);
      if (replaces) counts.finish(instructions[++index]);
    }
  }

  // The parts of the current instruction.
  const ir::Input& input(size_t index) const { return current_->inputs[index]; }
  make::FrameSlot slot(size_t index) const {
    PBML_ASSERT(input(index).isSlot(), "This op takes its input from a slot.");
    return stream_.homeOf(input(index).slot);
  }
  make::Source source(size_t index, Register reads = Register::None) const {
    return stream_.sourceOf(input(index), linked_.options.optimize ? reads : Register::None);
  }
  make::FrameSlot result() const { return stream_.homeOf(current_->result); }
  make::FrameSlot changed() const { return stream_.homeOf(current_->changed); }
  TypeId typeOf(ir::SlotId id) const { return id == kNone ? kVoidType : code_.slots[id].type; }
  Operand objectType(TypeId type) const { return make::operand(program_.types[type].declaration); }

  make::Places places() const {
    if (current_->inputs.empty()) return {stream_.firstFree().index};
    for (size_t index = 1; index < current_->inputs.size(); ++index) {
      PBML_ASSERT(slot(index).index == slot(0).index + index, "These inputs lie side by side.");
    }
    return {slot(0).index};
  }

  /// A release and a move into the same place are one op.
  bool selectReplacement(const ir::Instruction& next) {
    if (!current_->is(Operation::Release) || (!next.is(Operation::Move) && !next.is(Operation::Copy))) return false;
    const make::Source value = stream_.sourceOf(next.inputs[0]);
    if (stream_.homeOf(next.result).index != slot(0).index ||
        (value.mode != Mode::Frame && value.mode != Mode::Constant))
      return false;
    stream_.add(make::releaseAndMove(slot(0), value));
    return true;
  }

  void selectCopy() {
    if (input(0).isSlot() && slot(0).index == result().index) return;
    stream_.add(make::move(result(), source(0)), Register::Plain);
  }

  void selectRead(Mode mode, uint32_t part) {
    stream_.add(make::move(result(), {mode, {slot(0).index, part}}), Register::Plain);
  }

  void selectBinary() {
    const bool givesFloat = program_.types[input(0).type].kind == TypeKind::Float &&
                            info(static_cast<Opcode>(current_->operation)).result == ResultRule::Float;
    const Register which = givesFloat ? Register::Float : Register::Plain;
    stream_.add(make::binary(static_cast<Opcode>(current_->operation), result(), source(0, which), source(1, which)),
                which);
  }

  void selectMethodCall() {
    const MemberPlan& plan = linked_.members[current_->first];
    if (linked_.options.optimize && plan.soleRoutine != nullptr) {
      return stream_.add(make::directCall(result(), places(), *plan.soleRoutine, current_->is(Operation::CallMethod)),
                         Register::Plain);
    }
    stream_.add(make::onPlaces(ops::callMethod, result(), places(), make::operand(&plan),
                               make::operand(&program_.members[current_->first])),
                Register::Plain);
  }

  void selectNative(OpHandler handler, Register leaves = Register::None) {
    const TypeId firstType = current_->inputs.empty() ? kVoidType : input(0).type;
    stream_.add(make::callNative(handler, result(), places(), linked_.options.natives[current_->first], firstType,
                                 current_->second),
                leaves);
  }

  void selectReturnValue() {
    if (input(0).isConstant() && routine_.ops.empty()) routine_.constantResult = input(0).bits;
    stream_.add(make::returnValue(source(0, Register::Plain)));
  }

  OpHandler makerOfStruct() const {
    const auto isCell = [&](const ir::Input& field) { return program_.types[field.type].onHeap(); };
    return linked_.options.optimize && std::ranges::none_of(current_->inputs, isCell) ? slow<ops::makePlainStruct>
                                                                                      : slow<ops::makeStruct>;
  }

  const PathPlan& planPath(TypeId root, const Place& place) {
    PathPlan& plan = linked_.paths.emplace_back();
    plan.type = root;
    for (const uint32_t field : place.path) {
      const Type& container = program_.types[plan.type];
      const TypeKind key = container.kind == TypeKind::Map ? program_.types[container.key].kind : TypeKind::Int;
      plan.steps.push_back({plan.type, container.kind, field, key == TypeKind::String, key == TypeKind::Object});
      if (container.kind != TypeKind::Struct) ++plan.keyCount;
      plan.type = program_.partType(plan.type, field);
    }
    return plan;
  }
  const PathPlan& planLocalPath(uint32_t place) { return planPath(typeOf(current_->changed), program_.places[place]); }

  WriteSite& addSite(const Place& place, WriteKind kind) {
    const MemberRef& member = program_.members[place.root];
    const PathPlan& path = planPath(member.type, place);
    const Type& written = program_.types[path.type];
    TypeId valueType = path.type;
    if (kind == WriteKind::Add || kind == WriteKind::Remove)
      valueType = written.kind == TypeKind::Map ? written.key : written.element;
    return linked_.sites.emplace_back(WriteSite{static_cast<uint32_t>(linked_.sites.size()), current_->span, kind,
                                                member.name, &linked_.members[place.root], &path, valueType,
                                                program_.types[valueType].onHeap()});
  }

  void selectWrite() {
    const bool isGoto = current_->is(Operation::Goto);
    WriteSite& site = isGoto ? addSite({current_->first, {}}, WriteKind::Set)
                             : addSite(program_.places[current_->first], static_cast<WriteKind>(current_->second));
    if (isGoto) site.destination = &linked_.members[current_->second];
    if (!current_->is(Operation::WriteToLane)) return onPlaces(slow<ops::write>, {}, make::operand(&site));
    const LaneKind kind = laneKindOf(site.kind, site.path->type);
    stream_.add(make::writeToLane(linked_.columns[site.member->soleColumn].lane(kind), kind, site, slot(0), source(1)));
  }

  void selectPending() {
    const Place& place = program_.places[current_->first];
    onPlaces(slow<ops::pending>, make::operand(place.root),
             make::operand(&planPath(program_.members[place.root].type, place)));
  }

  void onSlot(OpHandler handler, Operand about = {}) {
    stream_.add(make::onSlot(handler, result(), slot(0), about, stream_.firstFree()));
  }
  void onMember(OpHandler handler) { onSlot(handler, make::operand(current_->first)); }
  void onPlaces(OpHandler handler, Operand about = {}, Operand alsoAbout = {}) {
    stream_.add(make::onPlaces(handler, result(), places(), about, alsoAbout));
  }
  void onCompound(OpHandler handler, TypeId type) {
    stream_.add(make::compound(handler, result(), places(), type, current_->inputs.size()));
  }
  void onLocalPart(OpHandler handler) {
    stream_.add(make::onPlaces(handler, changed(), places(), {}, make::operand(&planLocalPath(current_->first))));
  }
  void onLoop(OpHandler handler) { stream_.addJump(make::onLoop(handler, changed())); }

  // NOLINTNEXTLINE(readability-function-size): it has a line for each operation
  void select() {
    const uint32_t first = current_->first;
    if (ir::isBinary(current_->operation)) return selectBinary();
    if (current_->isObserved) onMember(slow<ops::noteRead>);
    switch (current_->operation) {
      case Operation::Copy:
      case Operation::Move: return selectCopy();
      case Operation::Retain: return stream_.add(make::retain(result(), slot(0)));
      case Operation::Release: return stream_.add(make::release(slot(0)));
      case Operation::Scrub: return stream_.add(make::scrub(changed(), typeOf(current_->changed)));

      case Operation::IntNegate: return onSlot(ops::negate);
      case Operation::IntToFloat: return onSlot(ops::intToFloat);
      case Operation::IntMin:
      case Operation::IntMax: {
        const ops::Extremum which = current_->is(Operation::IntMin) ? ops::Extremum::Min : ops::Extremum::Max;
        return stream_.add(make::extremum(which, result(), source(0, Register::Plain), source(1, Register::Plain)),
                           Register::Plain);
      }
      case Operation::IntAbs: return selectNative(ops::intAbs);
      case Operation::SquareRoot:
        return selectNative(ops::squareRoot(source(0, Register::Float).mode), Register::Float);
      case Operation::CountIf:
        return stream_.add(make::countIf(static_cast<Opcode>(first), changed(), source(0), input(1).bits));

      case Operation::ValueEqual:
        return stream_.add(make::onTwoSlots(slow<ops::valueEqual>, result(), slot(0), slot(1), input(1).type));
      case Operation::StringCompare:
        return stream_.add(make::onTwoSlots(ops::stringCompare, result(), slot(0), slot(1), kStringType));
      case Operation::AppendText:
        return stream_.add(make::append(slow<ops::appendAsText>, slot(0), slot(1), input(1).type));
      case Operation::AppendList:
        return stream_.add(make::append(slow<ops::appendList>, slot(0), slot(1), typeOf(current_->result)));
      case Operation::MakeList: return onCompound(slow<ops::makeList>, first);
      case Operation::MakeMap: return onCompound(slow<ops::makeMap>, first);
      case Operation::MakeStruct: return onCompound(makerOfStruct(), first);
      case Operation::SortByKeys: return onCompound(slow<ops::sortByKeys>, input(1).type);
      case Operation::ListItem: return selectRead(Mode::Item, slot(1).index);
      case Operation::StructField: return selectRead(Mode::Field, first);
      case Operation::Size: return onSlot(ops::size);
      case Operation::MapValue: {
        const TypeId type = program_.types[input(0).type].element;
        return stream_.add(
            make::mapValue(result(), slot(0), slot(1), type, program_.types[type].kind == TypeKind::Struct),
            Register::Plain);
      }
      case Operation::MapContains:
        return stream_.add(make::onTwoSlots(ops::mapContains, result(), slot(0), slot(1), kVoidType), Register::Plain);

      case Operation::StorePart: return onLocalPart(slow<ops::storePart>);
      case Operation::StoreJoinedPart: return onLocalPart(slow<ops::storeJoinedPart>);
      case Operation::StoreItem: return stream_.add(make::storeItem(changed(), slot(0), source(1)));
      case Operation::StoreField: return stream_.add(make::storeField(changed(), first, source(0)));
      case Operation::PushItem: return stream_.add(make::pushItem(changed(), source(0)));
      case Operation::StoreMapValue:
        return stream_.add(
            make::onTwoSlots(ops::storeMapValue, changed(), slot(0), slot(1), typeOf(current_->changed)));
      case Operation::AddToMapValue:
        return stream_.add(make::addToMapValue(changed(), typeOf(current_->changed), input(0).type == kStringType,
                                               source(0, Register::Plain), source(1, Register::Plain)));
      case Operation::CallMutator:
        return stream_.add(make::callMutator(result(), first, changed(), planLocalPath(current_->second), places()));

      case Operation::Jump: return stream_.addJump({ops::jump});
      case Operation::JumpBack: return stream_.addJump({ops::jumpBack});
      case Operation::Branch:
        return stream_.addJump(
            make::branch(static_cast<Opcode>(first), source(0, Register::Plain), source(1, Register::Plain)));
      case Operation::RangeNext: return onLoop(ops::rangeNext);
      case Operation::ListEnter: return onLoop(ops::listEnter);
      case Operation::ListNext: return onLoop(ops::listNext);
      case Operation::OrderMap: return stream_.add(make::onLoop(slow<ops::orderMap>, changed()));
      case Operation::MapEnter: return onLoop(ops::mapEnter);
      case Operation::MapNext: return onLoop(ops::mapNext);
      case Operation::Call:
        return stream_.add(make::directCall(result(), places(), linked_.routines[first], false), Register::Plain);
      case Operation::CallMethod:
      case Operation::CallOnSelf: return selectMethodCall();
      case Operation::CallView: return onPlaces(slow<ops::callView>, {}, make::operand(first));
      case Operation::CallNative: return selectNative(slow<ops::callNative>);
      case Operation::Return: return stream_.add({ops::returnNothing});
      case Operation::ReturnValue: return selectReturnValue();
      case Operation::FailAssert: return onSlot(slow<ops::failAssert>);
      case Operation::FailRequire: return onSlot(ops::failRequire);

      case Operation::LoadColumn: return selectRead(Mode::Attribute, current_->second);
      case Operation::LoadMember: return onMember(ops::loadMember);
      case Operation::LoadOwner: return onMember(ops::loadOwner);
      case Operation::LoadStat: return onMember(slow<ops::loadStat>);
      case Operation::LoadStatValue: return onPlaces(slow<ops::loadStatValue>, {}, make::operand(first));
      case Operation::LoadAssignedCell: return onMember(slow<ops::loadAssignedCell>);
      case Operation::LoadId: return onSlot(slow<ops::loadId>);
      case Operation::LastSeen: return onSlot(slow<ops::lastSeen>);
      case Operation::LastSeenMember: return onMember(slow<ops::lastSeenMember>);
      case Operation::Round: return onPlaces(ops::round);
      case Operation::Pending: return selectPending();
      case Operation::All: return onPlaces(slow<ops::all>, {}, objectType(program_.types[first].element));
      case Operation::Children: return onSlot(slow<ops::children>, objectType(program_.types[first].element));
      case Operation::Has: return onSlot(slow<ops::has>, objectType(first));
      case Operation::Enclosing: return onSlot(slow<ops::enclosing>, objectType(first));
      case Operation::As: return onSlot(ops::cast, objectType(first));
      case Operation::Effects: return onSlot(slow<ops::effects>, make::operand(&program_.effectQueries[first]));
      case Operation::EffectsOnKey:
        return onPlaces(slow<ops::effectsOnKey>, {}, make::operand(&program_.effectQueries[first]));

      case Operation::StoreAttribute: return onPlaces(slow<ops::assign>, make::operand(first));
      case Operation::AssignJoined: return onPlaces(slow<ops::assignJoined>, make::operand(first));
      case Operation::Write:
      case Operation::WriteToLane:
      case Operation::Goto: return selectWrite();
      case Operation::New: return onPlaces(slow<ops::create>, make::operand(&program_.constructions[first]));
      case Operation::Destroy: return onPlaces(slow<ops::destroy>);
      case Operation::Emit:
        return onPlaces(slow<ops::emit>, make::operand(first), make::operand(&program_.ranges[current_->second]));
      case Operation::Vote: return stream_.add(make::vote(static_cast<Vote>(first), linked_.options.observable));
      case Operation::Reach:
        return onPlaces(slow<ops::reach>, make::operand(&linked_.statements.emplace_back(current_->span)),
                        make::operand(first));
      case Operation::Reveal: return onSlot(slow<ops::reveal>, make::operand(input(0).type));
      default: PBML_ASSERT(false, "The passes have replaced every other operation.");
    }
  }

  Linked& linked_;
  const Program& program_;
  const ir::Code& code_;
  Routine& routine_;
  OpStream stream_;
  const ir::Instruction* current_ = nullptr;
};

}  // namespace

void selectOps(Linked& linked, const ir::Code& code, Routine& routine) {
  OpSelector(linked, code, routine).run();
  routine.entry = routine.ops.data();
  routine.run = linked.options.steppable ? interpretStepwise : interpret;
  linked.routinesByAddress.emplace(routine.entry, &routine);
}

}  // namespace pbml::vm
