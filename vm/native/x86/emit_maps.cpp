#include "vm/native/runtime.hpp"
#include "vm/native/x86/emitter.hpp"
#include "vm/value/map_probe.hpp"

namespace pbml::vm::native {

// This is `probeForSameSlot`.
x86::Gp Emitter::probeForSameSlot(const x86::Gp& map, const x86::Gp& key, bool isString, const Label& missing,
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
  const x86::Gp buckets = cc_.newInt64();
  cc_.mov(buckets.r32(), x86::dword_ptr(map, offsetof(Cell, capacity)));
  cc_.shl(buckets, 4);
  cc_.add(buckets, map);
  const Label retry = cc_.newLabel();
  cc_.bind(retry);
  const x86::Gp entry = cc_.newInt64();
  cc_.mov(entry.r32(), x86::dword_ptr(buckets, hash, 2, sizeof(MapCell)));
  cc_.shl(entry, 4);
  cc_.jz(missing);
  cc_.lea(entry, x86::ptr(map, entry, 0, sizeof(MapCell) - sizeof(MapEntry)));
  cc_.cmp(key, x86::qword_ptr(entry, offsetof(MapEntry, key)));
  // Beyond another string, an empty bucket proves nothing, since that string may have been equal.
  if (isString && missing != undecided) {
    cc_.jne(undecided);
    return entry;
  }
  cc_.jne(aside([=, this] {
    const x86::Gp mask = cc_.newInt64();
    cc_.imul(mask.r32(), x86::dword_ptr(map, offsetof(Cell, capacity)), MapCell::kBucketsPerEntry);
    cc_.dec(mask);
    cc_.inc(hash);
    cc_.and_(hash, mask);
    cc_.jmp(retry);
  }));
  return entry;
}

void Emitter::emitMapValue() {
  const x86::Gp map = integer(input(0));
  const x86::Gp key = integer(input(1));
  const x86::Gp found = constant(0);
  const Label sought = cc_.newLabel();
  const bool isByString = input(1).type == kStringType;
  const Label undecided = !isByString ? Label() : aside([=, this] {
    cc_.mov(found, call(findValue, {map, key}));
    cc_.jmp(sought);
  });
  cc_.test(map, map);
  cc_.jz(sought);
  cc_.lea(found, x86::ptr(probeForSameSlot(map, key, isByString, sought, undecided), offsetof(MapEntry, value)));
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
  const Label missing = isByString ? rare : aside([=, this] {
    const x86::Gp isDone = call(tryInsertByInt, {map, key, amount});
    cc_.test(isDone, isDone);
    cc_.jz(rare);
    cc_.jmp(done);
  });
  requireSoleHolder(map, rare);
  const x86::Mem value =
      x86::qword_ptr(probeForSameSlot(map, key, isByString, missing, rare), offsetof(MapEntry, value));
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
