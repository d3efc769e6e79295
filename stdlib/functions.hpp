#pragma once

#include "vm/interp/native_call.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

namespace pbml::stdlib {

using vm::asFloat;
using vm::asText;
using vm::Fault;
using vm::fromFloat;
using vm::itemsOf;
using vm::Local;
using vm::NativeCall;
using vm::Ref;
using vm::sizeOf;
using vm::Slot;

// A row of the table without an implementation fails to link.
#define PBML_NATIVE(function, owner, name, parameters, result, conduct, summary) Slot function(const NativeCall& call);
#include "core/library/natives.def"
#undef PBML_NATIVE

/// How much of a string an error quotes.
inline constexpr size_t kQuotedLength = 40;

/// The type of the items of the list, or the values of the map, that is the first argument.
inline TypeId itemType(const NativeCall& call) { return call.program().types[call.type].element; }
inline bool itemsAreCells(const NativeCall& call) { return call.program().types[itemType(call)].onHeap(); }
/// One of those items as a result.
inline Slot giveItem(const NativeCall& call, Slot item) { return itemsAreCells(call) ? vm::retain(item) : item; }

/// The items of a list, which must have some. `function` is who needs them.
std::span<Slot> someItems(Slot list, std::string_view function);
/// Throws unless `start` and `end` mark a part of something of that size.
void checkSlice(int64_t start, int64_t end, size_t size, std::string_view of);
/// The first argument, which must be a player or the name of a phase.
Ref playerArgument(const NativeCall& call, std::string_view function);
PhaseId phaseArgument(const NativeCall& call);

}  // namespace pbml::stdlib
