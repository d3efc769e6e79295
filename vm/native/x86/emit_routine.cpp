#include <algorithm>
#include <cstddef>
#include <set>

#include "vm/ir/inputs.hpp"
#include "vm/ir/liveness.hpp"
#include "vm/native/runtime.hpp"
#include "vm/native/x86/emitter.hpp"
#include "vm/passes/passes.hpp"
#include "vm/value/map.hpp"

namespace pbml::vm::native {
namespace {

/// Allocating registers takes more than linear time.
constexpr size_t kMostInstructions = 2'000;

ir::BlockId targetOfOp(const Routine& routine, const ir::Code& code, const Op* jump) {
  size_t count = 0;
  for (const ir::Block& block : code.blocks) {
    count += block.instructions.size();
    if (block.target() != kNone && routine.opsOfInstructions[count - 1] == jump - routine.entry) return block.target();
  }
  PBML_ASSERT(false, "The op is one of the routine's jumps.");
  return 0;
}

/// For the first block of each loop that has none within it, its last block; `kNone` for any other.
std::vector<ir::BlockId> innermostLoops(const ir::Code& code) {
  std::vector<ir::BlockId> ends(code.blocks.size(), kNone);
  std::optional<ir::BlockId> latestEnd;
  for (ir::BlockId block = 0; block < code.blocks.size(); ++block) {
    const ir::BlockId head = code.blocks[block].target();
    if (head > block) continue;
    if (latestEnd < head) ends[head] = block;
    latestEnd = block;
  }
  return ends;
}

bool readsOwnRow(const ir::Code& code) {
  for (const ir::Block& block : code.blocks) {
    for (const ir::Instruction& each : block.instructions) {
      const bool takesObject = each.is(ir::Operation::LoadColumn) || each.is(ir::Operation::LoadMember) ||
                               each.is(ir::Operation::WriteToLane);
      const auto isOwn = [](const ir::Input& read) {
        return read.kind == ir::Input::Kind::Attribute && read.slot == 0;
      };
      if ((takesObject && each.inputs[0].is(0)) || std::ranges::any_of(each.inputs, isOwn)) return true;
    }
  }
  return false;
}

}  // namespace

const ir::Code& Emitter::codeOf(const Routine& routine) {
  const auto known = codes_.find(routine.id);
  return known != codes_.end() ? known->second
                               : codes_.emplace(routine.id, prepareCode(linked_, routine.id)).first->second;
}

Emitter::Activation& Emitter::activate(const Routine& routine, uint32_t base, Site caller) {
  Activation& activation = activations_.emplace_back(
      Activation{routine, codeOf(routine), base, caller.in == nullptr ? 0 : caller.in->depth + 1, caller});
  activation.registers.resize(activation.code.slots.size());
  activation.blocks.resize(activation.code.blocks.size());
  for (Label& label : activation.blocks) label = cc_.newLabel();
  activation.returned = cc_.newLabel();
  activation.failed = cc_.newLabel();
  instructionsEmitted_ += routine.opsOfInstructions.size();
  return activation;
}

asmjit::FuncNode* Emitter::emit(const Job& job) {
  if (job.routine.opsOfInstructions.size() > kMostInstructions) return nullptr;

  asmjit::FuncNode* const function = cc_.addFunc(signatureOf(4));
  if (function == nullptr) return nullptr;
  std::array<x86::Gp, 4> parameters;
  for (size_t index = 0; index < parameters.size(); ++index)
    function->setArg(index, parameters.at(index) = cc_.newInt64());
  // These are copied for the reason that `call` gives.
  frame_ = copyOf(parameters[1]);
  machine_ = copyOf(parameters[2]);
  budget_ = copyOf(parameters[3]);
  columns_ = cc_.newInt64();
  failedOp_ = cc_.newInt64();
  cc_.mov(columns_, inMachine(model_.columns));

  isHandlerLoop_ = job.kind == Job::Kind::Handler;
  Activation& root = activate(job.routine, 0, {});
  if (isHandlerLoop_) {
    emitHandlerLoop(root, copyOf(parameters[0]));
  } else {
    emitEntry(root, job.jump);
  }
  cc_.ret(copyOf(budget_));

  for (; !asides_.empty(); asides_.pop_front()) asides_.front()();
  // A callee's exits lead to its caller's.
  std::for_each(activations_.rbegin(), activations_.rend(), [this](auto& activation) { emitExits(activation); });
  cc_.endFunc();
  return function;
}

void Emitter::emitEntry(Activation& root, const Op* jump) {
  const ir::Code& code = root.code;
  const ir::BlockId start = jump == nullptr ? 0 : targetOfOp(root.routine, code, jump);
  const size_t locals = jump == nullptr ? code.source->parameterCount : code.source->locals.size();
  for (ir::SlotId local = 0; local < locals; ++local) move(registerOf(root, local), homeOf(root, local));
  if (jump != nullptr) {
    const std::vector<std::vector<ir::SlotId>> live =
        ir::findLiveSlots(code, [&](ir::SlotId id) { return code.isTemporary(id); });
    for (const ir::SlotId temporary : live[start]) move(registerOf(root, temporary), homeOf(root, temporary));
  }
  emitBody(root, start);
}

void Emitter::emitHandlerLoop(Activation& root, const x86::Gp& runs) {
  const auto field = [&](size_t offset) { return x86::qword_ptr(runs, static_cast<int32_t>(offset)); };
  const x86::Gp allowance = copyOf(budget_);
  const x86::Gp next = cc_.newInt64();
  const x86::Gp cast = constant(0);
  const x86::Gp steps = constant(0);
  cc_.mov(next, field(offsetof(HandlerRuns, next)));
  const Label again = cc_.newLabel();
  cc_.align(asmjit::AlignMode::kCode, 16);
  cc_.bind(again);

  const x86::Gp self = registerOf(root, 0).as<x86::Gp>();
  cc_.mov(self, x86::qword_ptr(next));
  cc_.inc(inMachine(model_.actor));
  cc_.mov(inMachine(model_.self), self);
  cc_.mov(inMachine(model_.vote), static_cast<int>(Ballot::Done));
  cc_.mov(budget_, allowance);
  emitBody(root, 0);

  const x86::Gp vote = cc_.newInt64();
  const x86::Gp ballots = cc_.newInt64();
  cc_.movzx(vote.r32(), inMachine(model_.vote));
  cc_.mov(ballots, field(offsetof(HandlerRuns, ballots)));
  cc_.mov(x86::byte_ptr(ballots, root.selfRow), vote.r8());
  cc_.bts(cast, vote);
  cc_.add(steps, allowance);
  cc_.sub(steps, budget_);
  cc_.add(next, sizeof(Ref));
  cc_.cmp(next, field(offsetof(HandlerRuns, end)));
  cc_.jne(again);
  cc_.mov(field(offsetof(HandlerRuns, cast)), cast);
  cc_.mov(field(offsetof(HandlerRuns, steps)), steps);
}

void Emitter::emitBody(Activation& activation, ir::BlockId start) {
  const ir::Code& code = activation.code;
  const Routine& routine = activation.routine;
  if ((isHandlerLoop_ && activation.depth == 0) || (code.source->hasSelf && readsOwnRow(code))) {
    activation.selfRow = copyOf(registerOf(activation, 0).as<x86::Gp>());
    cc_.and_(activation.selfRow.r32(), kRowLimit - 1);
  }
  if (start != 0) {
    if (const ir::BlockId last = innermostLoops(code)[start]; last != kNone) loadForLoop(activation, start, last);
    cc_.jmp(activation.blocks[start]);
  } else if (routine.frameSize > Stack::kSmallFrame) {
    static const ir::Instruction kPrologue;
    site_ = {&activation, &kPrologue, routine.entry};
    interpretOp();
  }

  const std::vector<std::vector<ir::BlockId>> predecessors = code.predecessors();
  const std::vector<ir::BlockId> loopEnds = innermostLoops(code);
  size_t count = 0;
  for (ir::BlockId block = 0; block < code.blocks.size(); ++block) {
    const bool followsOnly =
        block != start && predecessors[block].size() == 1 && predecessors[block].front() + 1 == block;
    if (!followsOnly) rows_.clear();
    if (loopEnds[block] != kNone) loadForLoop(activation, block, loopEnds[block]);
    cc_.bind(activation.blocks[block]);
    for (Instructions rest = code.blocks[block].instructions; !rest.empty();) {
      const uint32_t op = routine.opsOfInstructions[count];
      if (op != kNone) site_ = {&activation, &rest.front(), routine.entry + op};
      const size_t done = op == kNone ? 1 : emitNext(rest);
      rest = rest.subspan(done);
      count += done;
    }
  }
  cc_.bind(activation.returned);
  rows_.clear();
}

// The allocator keeps a value wherever it finds it as a loop begins, so one that an earlier call has spilt would stay
// in memory for every pass. An instruction that changes nothing brings it back.
void Emitter::loadForLoop(Activation& activation, ir::BlockId head, ir::BlockId last) {
  const ir::Code& code = activation.code;
  std::set<ir::SlotId> used;
  for (const ir::Block& block : std::span(code.blocks).subspan(head, last + 1 - head)) {
    for (const ir::Instruction& each : block.instructions)
      ir::forEachUse(each, [&](ir::SlotId id) { used.insert(id); });
  }
  const std::vector<std::vector<ir::SlotId>> live =
      ir::findLiveSlots(code, [&](ir::SlotId id) { return used.contains(id); });
  const auto touch = [&](const x86::Reg& held) {
    held.isXmm() ? cc_.shufpd(held.as<x86::Xmm>(), held.as<x86::Xmm>(), 0)
                 : cc_.lea(held.as<x86::Gp>(), x86::ptr(held.as<x86::Gp>()));
  };
  for (const ir::SlotId id : live[head]) {
    if (id != 0 || !activation.selfRow.isValid()) touch(registerOf(activation, id));
  }
  if (activation.selfRow.isValid() && used.contains(0)) touch(activation.selfRow);
  touch(budget_);
  cc_.align(asmjit::AlignMode::kCode, 16);
}

void Emitter::emitExits(Activation& activation) {
  const auto emitExit = [&](const Label& label, auto* function) {
    if (!label.isValid()) return;
    cc_.bind(label);
    call(function, {failedOp_, frameOf(activation), machine_, budget_, asmjit::imm(activation.depth)});
    cc_.jmp(activation.failed);
  };
  emitExit(activation.failing, failFrom);
  emitExit(activation.outOfSteps, failOutOfSteps);
  emitExit(activation.unwinding, unwind);
  cc_.bind(activation.failed);
  if (activation.depth == 0) {
    cc_.ret(constant(kFailed));
    return;
  }
  cc_.mov(failedOp_, asmjit::imm(activation.caller.op));
  cc_.jmp(orNew(activation.caller.in->unwinding, cc_));
}

size_t Emitter::emitNext(Instructions instructions) {
  failure_.reset();
  chain_ = instructions.first(1);
  if (const size_t length = emitFloatRun(instructions); length != 0) return length;
  emitInstruction();
  return 1;
}

// NOLINTNEXTLINE(readability-function-size): it has a line for each operation
void Emitter::emitInstruction() {
  using Kind = ir::Input::Kind;
  namespace Inst = x86::Inst;
  if (ir::isComparison(now().operation)) return define(now().result, truthOf(compare(now().operation)));
  const auto read = [&](Kind kind, uint32_t part) { define(now().result, locate({kind, kNone, input(0).slot, part})); };
  switch (now().operation) {
    case Operation::Copy:
    case Operation::Move: return define(now().result, valueOf(input(0)));
    case Operation::Retain: return emitRetain();
    case Operation::Release: return emitRelease();

    case Operation::IntAdd: return emitIntOperator(Inst::kIdAdd, true);
    case Operation::IntSubtract: return emitIntOperator(Inst::kIdSub, true);
    case Operation::IntMultiply: return emitIntOperator(Inst::kIdImul, true);
    case Operation::BitAnd: return emitIntOperator(Inst::kIdAnd, false);
    case Operation::BitOr: return emitIntOperator(Inst::kIdOr, false);
    case Operation::BitXor: return emitIntOperator(Inst::kIdXor, false);
    case Operation::ShiftLeft: return emitShift(Inst::kIdShl);
    case Operation::ShiftRight: return emitShift(Inst::kIdSar);
    case Operation::IntDivide:
    case Operation::IntRemainder: return emitDivision();
    case Operation::IntMin:
    case Operation::IntMax: return emitExtremum();
    case Operation::IntNegate:
    case Operation::IntAbs: return emitNegation();
    case Operation::IntToFloat: return emitIntToFloat();
    case Operation::CountIf: return emitCountIf();

    case Operation::ListItem: return read(Kind::Item, input(1).slot);
    case Operation::StructField: return read(Kind::Field, now().first);
    case Operation::Size: return emitSize();
    case Operation::StoreItem:
    case Operation::StoreField:
    case Operation::PushItem: return emitStore();
    case Operation::MapValue:
    case Operation::MapContains: return emitMapValue();
    case Operation::AddToMapValue: return emitAddToMapValue();
    case Operation::CallMutator: return emitMutator();
    case Operation::ValueEqual:
      if (input(1).type != kStringType) return interpretOp();
      return define(now().result, call(areSameText, {integer(input(0)), integer(input(1))}));

    case Operation::JumpBack: return jumpBack();
    case Operation::Jump: return void(cc_.jmp(target()));
    case Operation::Branch: {
      const x86::CondCode condition = compare(static_cast<Operation>(now().first));
      return void(cc_.j(condition, target()));
    }
    case Operation::RangeNext: return emitRangeNext();
    case Operation::ListEnter:
    case Operation::ListNext: return emitLoop(now().is(Operation::ListEnter), sizeof(Cell), 1);
    case Operation::MapEnter:
    case Operation::MapNext: return emitLoop(now().is(Operation::MapEnter), sizeof(MapCell), 2);
    case Operation::Call: return emitCall(linked_.routines[now().first]);
    case Operation::CallMethod:
    case Operation::CallOnSelf: return emitMethodCall();
    case Operation::Return:
    case Operation::ReturnValue: return emitReturn();
    case Operation::FailAssert:
    case Operation::FailRequire: return void(cc_.jmp(failure()));

    case Operation::LoadColumn: return read(Kind::Attribute, now().second);
    case Operation::LoadMember: return emitLoadMember();
    case Operation::LoadOwner: return emitLoadOwner();
    case Operation::LoadStat: return emitLoadStat();
    case Operation::As: return emitCast();
    case Operation::WriteToLane: return emitWriteToLane();
    case Operation::Vote: return emitVote();
    case Operation::Round: {
      const x86::Gp progress = cc_.newInt64();
      cc_.mov(progress, inMachine(model_.progress));
      return define(now().result, x86::qword_ptr(progress, offsetIn(*model_.progress, model_.progress->round)));
    }
    default: return interpretOp();
  }
}

}  // namespace pbml::vm::native
