#include <algorithm>

#include "vm/interp/ops.hpp"
#include "vm/ir/inputs.hpp"
#include "vm/native/runtime.hpp"
#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {

Label Emitter::aside(std::function<void()> emit) {
  const Label label = cc_.newLabel();
  asides_.emplace_back([this, label, site = site_, body = std::move(emit)] {
    site_ = site;
    cc_.bind(label);
    body();
  });
  return label;
}

Label& Emitter::orNew(Label& label, x86::Compiler& compiler) {
  return label.isValid() ? label : label = compiler.newLabel();
}

void Emitter::spillInputs(const Site& site, Instructions skipResultsOf) {
  ir::forEachUse(*site.instruction, [&](ir::SlotId id) {
    const bool isMade = std::ranges::find(skipResultsOf, id, &ir::Instruction::result) != skipResultsOf.end();
    if (!isMade && site.in->code.slots[id].holding != ir::Holding::Owned)
      move(homeOf(*site.in, id), registerOf(*site.in, id));
  });
}

Label Emitter::failure() {
  if (failure_.isValid()) return failure_;
  return failure_ = aside([this, chain = chain_] {
           for (size_t index = 0; index < chain.size(); ++index)
             spillInputs({site_.in, &chain[index]}, chain.first(index));
           cc_.mov(failedOp_, asmjit::imm(site_.op));
           cc_.jmp(orNew(site_.in->failing, cc_));
         });
}

Label Emitter::rareCase(const Label& done) {
  return aside([this, done] {
    interpretOp();
    cc_.jmp(done);
  });
}

void Emitter::interpretOp() {
  Activation& activation = *site_.in;
  const uint32_t homeOfLatest = site_.op == activation.routine.entry ? 0 : site_.op[-1].slot;
  const Op& copy =
      copies_.emplace_back(std::array{*site_.op, Op{ops::endOfCopy, homeOfLatest, 0, Operand::ofPointer(site_.op)}})
          .front();
  spillInputs(site_);
  cc_.mov(budget_,
          call(runOp, {address(&copy), frameOf(activation), machine_, budget_, asmjit::imm(activation.depth)}));
  cc_.test(budget_, budget_);
  cc_.js(activation.failed);

  const auto reload = [&](ir::SlotId id) {
    if (id == kNone) return;
    move(registerOf(activation, id), homeOf(activation, id));
    rows_.erase(id);
  };
  for (size_t index = 0; index < now().inputs.size(); ++index) {
    if (input(index).isSlot() && ir::useOf(now(), index) == ir::Use::MayEmpty) reload(input(index).slot);
  }
  reload(now().changed);
  reload(now().result);
}

void Emitter::jumpBack() {
  cc_.sub(budget_, 1);
  cc_.js(aside([this] {
    cc_.mov(failedOp_, asmjit::imm(site_.op));
    cc_.jmp(orNew(site_.in->outOfSteps, cc_));
  }));
  cc_.jmp(target());
}

asmjit::FuncSignature Emitter::signatureOf(size_t parameters) {
  // A signature points at its types, so each that is needed lives here.
  using Word = int64_t;
  static const asmjit::FuncSignatureT<Word, Word> kOne;
  static const asmjit::FuncSignatureT<Word, Word, Word> kTwo;
  static const asmjit::FuncSignatureT<Word, Word, Word, Word> kThree;
  static const asmjit::FuncSignatureT<Word, Word, Word, Word, Word> kFour;
  static const asmjit::FuncSignatureT<Word, Word, Word, Word, Word, Word> kFive;
  return *std::array<const asmjit::FuncSignature*, 5>{&kOne, &kTwo, &kThree, &kFour, &kFive}.at(parameters - 1);
}

x86::Gp Emitter::call(const asmjit::Operand& function, std::initializer_list<asmjit::Operand> arguments) {
  const x86::Gp result = cc_.newInt64();
  // A value that is ever tied to one register can have no other as its home, so a call is given copies.
  std::vector<asmjit::Operand> copies;
  for (const asmjit::Operand& argument : arguments)
    copies.push_back(argument.isImm() ? argument : asmjit::Operand(copyOf(argument.as<x86::Gp>())));
  asmjit::InvokeNode* node = nullptr;
  if (cc_.invoke_(&node, function, signatureOf(arguments.size())) != asmjit::kErrorOk) return result;
  for (size_t index = 0; const asmjit::Operand& argument : copies) {
    argument.isImm() ? node->setArg(index, argument.as<asmjit::Imm>()) : node->setArg(index, argument.as<x86::Gp>());
    ++index;
  }
  node->setRet(0, result);
  return result;
}

}  // namespace pbml::vm::native
