#include <cstddef>

#include "vm/native/runtime.hpp"
#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {
namespace {

x86::Mem holdersOf(const x86::Gp& cell) { return x86::dword_ptr(cell, offsetof(Cell, holders)); }

x86::Mem sizeIn(const x86::Gp& cell) { return x86::dword_ptr(cell, offsetof(Cell, size)); }

/// Leaves if the slot is empty, or its cell is frozen and so counts as negative.
void skipUnlessCounted(x86::Compiler& compiler, const x86::Gp& cell, const Label& skip) {
  compiler.test(cell, cell);
  compiler.jz(skip);
  compiler.cmp(holdersOf(cell), 0);
  compiler.jl(skip);
}

}  // namespace

void Emitter::emitRetain() {
  const x86::Gp cell = integer(input(0));
  const Label done = cc_.newLabel();
  skipUnlessCounted(cc_, cell, done);
  cc_.inc(holdersOf(cell));
  cc_.bind(done);
  define(now().result, cell);
}

void Emitter::emitRelease() {
  const x86::Gp cell = integer(input(0));
  const Label done = cc_.newLabel();
  skipUnlessCounted(cc_, cell, done);
  cc_.dec(holdersOf(cell));
  cc_.jz(aside([this, cell, done] {
    call(destroyCell, {cell});
    cc_.jmp(done);
  }));
  cc_.bind(done);
}

void Emitter::emitSize() {
  const x86::Gp size = copyOf(integer(input(0)));
  const Label done = cc_.newLabel();
  cc_.test(size, size);
  cc_.jz(done);
  cc_.mov(size.r32(), sizeIn(size));
  cc_.bind(done);
  define(now().result, size);
}

void Emitter::requireSoleHolder(const x86::Gp& cell, const Label& otherwise) {
  cc_.test(cell, cell);
  cc_.jz(otherwise);
  cc_.cmp(holdersOf(cell), 1);
  cc_.jne(otherwise);
}

void Emitter::emitStore() {
  const x86::Gp value = integer(now().inputs.back());
  const x86::Gp cell = slot(now().changed);
  const Label done = cc_.newLabel();
  const Label rare = rareCase(done);
  requireSoleHolder(cell, rare);
  if (now().is(Operation::StoreItem)) {
    cc_.mov(itemOf(now().changed, input(0).slot, rare), value);
  } else if (now().is(Operation::StoreField)) {
    cc_.mov(locate({ir::Input::Kind::Field, kNone, now().changed, now().first}), value);
  } else {
    const x86::Gp size = cc_.newInt64();
    cc_.mov(size.r32(), sizeIn(cell));
    cc_.cmp(size.r32(), x86::dword_ptr(cell, offsetof(Cell, capacity)));
    cc_.je(rare);
    cc_.mov(x86::qword_ptr(cell, size, 3, sizeof(Cell)), value);
    cc_.inc(sizeIn(cell));
  }
  cc_.bind(done);
}

}  // namespace pbml::vm::native
