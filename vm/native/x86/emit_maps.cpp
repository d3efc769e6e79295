#include "vm/native/runtime.hpp"
#include "vm/native/x86/emitter.hpp"
#include "vm/value/map_probe.hpp"

namespace pbml::vm::native {

// This is the first try of `probe`.
x86::Gp Emitter::entryAtHome(const x86::Gp& map, const x86::Gp& key, bool isString, const Label& missing,
                             const Label& undecided) {
  static_assert(sizeof(MapEntry) == 16, "An entry's offset is its position shifted by 4.");
  const MapCell anyMap{};
  const x86::Gp hash = copyOf(key);
  if (isString) {
    const StringCell anyString{};
    cc_.test(key, key);
    cc_.jz(undecided);
    cc_.mov(hash.r32(), x86::dword_ptr(key, offsetIn(anyString, anyString.hash)));
    cc_.test(hash, hash);
    cc_.jz(undecided);
  } else {
    cc_.shr(hash, 32);
    cc_.xor_(hash, key);
    cc_.imul(hash, cc_.newUInt64Const(asmjit::ConstPoolScope::kLocal, kGoldenRatio));
    cc_.shr(hash, 32);
  }
  const x86::Gp shift = cc_.newInt64();
  cc_.mov(shift.r32(), x86::dword_ptr(map, offsetIn(anyMap, anyMap.hashShift)));
  cc_.shr(hash, shift.r8());
  const x86::Gp entry = cc_.newInt64();
  cc_.mov(entry.r32(), x86::dword_ptr(map, offsetof(Cell, capacity)));
  cc_.shl(entry, 4);
  cc_.add(entry, map);
  cc_.mov(entry.r32(), x86::dword_ptr(entry, hash, 2, sizeof(MapCell)));
  cc_.shl(entry, 4);
  cc_.jz(missing);
  cc_.lea(entry, x86::ptr(map, entry, 0, sizeof(MapCell) - sizeof(MapEntry)));
  cc_.cmp(key, x86::qword_ptr(entry, offsetof(MapEntry, key)));
  cc_.jne(undecided);
  return entry;
}

void Emitter::emitMapValue() {
  const x86::Gp map = integer(input(0));
  const x86::Gp key = integer(input(1));
  const x86::Gp found = constant(0);
  const Label sought = cc_.newLabel();
  const Label undecided = aside([=, this] {
    cc_.mov(found, call(findValue, {map, key}));
    cc_.jmp(sought);
  });
  cc_.test(map, map);
  cc_.jz(sought);
  cc_.lea(found,
          x86::ptr(entryAtHome(map, key, input(1).type == kStringType, sought, undecided), offsetof(MapEntry, value)));
  cc_.bind(sought);
  cc_.test(found, found);
  if (now().is(Operation::MapContains)) return define(now().result, truthOf(x86::CondCode::kNE));
  const Label done = cc_.newLabel();
  // The zero value of any other type is 0, as is `found` then.
  if (program_.types[program_.types[input(0).type].element].kind == TypeKind::Struct) {
    cc_.jz(rareCase(done));
    define(now().result, x86::qword_ptr(found));
    return void(cc_.bind(done));
  }
  cc_.jz(done);
  cc_.mov(found, x86::qword_ptr(found));
  cc_.bind(done);
  define(now().result, found);
}

void Emitter::emitAddToMapValue() {
  // Either input may be a fused read, which must fail or be made before the paths part.
  const x86::Gp key = integer(input(0));
  const x86::Gp amount = integer(input(1));
  const x86::Gp map = slot(now().changed);
  const bool isByString = input(0).type == kStringType;
  const Label done = cc_.newLabel();
  const Label rare = rareCase(done);
  const Label elsewhere = aside([=, this] {
    const x86::Gp isDone = call(isByString ? tryAddToValue<true> : tryAddToValue<false>, {map, key, amount});
    cc_.test(isDone, isDone);
    cc_.jz(rare);
    cc_.jmp(done);
  });
  requireSoleHolder(map, rare);
  const x86::Mem value =
      x86::qword_ptr(entryAtHome(map, key, isByString, elsewhere, elsewhere), offsetof(MapEntry, value));
  const x86::Gp sum = copyOf(amount);
  cc_.add(sum, value);
  cc_.jo(rare);
  cc_.mov(value, sum);
  cc_.bind(done);
}

void Emitter::emitMutator() {
  if (static_cast<Native>(now().first) != Native::mapErase || !program_.places[now().second].path.empty())
    return interpretOp();
  const x86::Gp map = slot(now().changed);
  const Label done = cc_.newLabel();
  requireSoleHolder(map, rareCase(done));
  call(eraseFromOwnMap, {map, integer(input(0))});
  cc_.bind(done);
}

}  // namespace pbml::vm::native
