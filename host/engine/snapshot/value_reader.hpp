#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/snapshot/losses.hpp"
#include "host/engine/snapshot/object_index.hpp"
#include "host/engine/snapshot/schema.hpp"
#include "vm/value/cell.hpp"

namespace pbml::snapshot {

/// Reads stored values as values of the types that the rules now have.
class ValueReader {
 public:
  /// `droppedIds` is ascending. References to those objects read as null.
  ValueReader(Reader& reader, const Schema& schema, const vm::Image& image, const ObjectIndex& objects,
              std::span<const int64_t> droppedIds, Losses& losses);

  /// Whether values of the stored type can be read as `type` at all. Parts of them may still be lost.
  bool fits(uint32_t stored, TypeId type) const;
  /// Names the attribute being read, for the losses that have no name of their own.
  void beginAttribute(std::string name) { attribute_ = std::move(name); }

  /// The types must fit. Nothing if the value is lost.
  std::optional<vm::Value> read(uint32_t stored, TypeId type, int depth = 0);
  /// The same for a type that is not on the heap.
  std::optional<vm::Slot> readPlain(uint32_t stored, TypeId type);
  void skip(uint32_t stored, int depth = 0);

 private:
  std::optional<vm::Slot> readFloat(StoredKind kind);
  std::optional<vm::Slot> readEnum(uint32_t stored, TypeId type);
  std::optional<vm::Slot> readReference(TypeId type);
  vm::Value readList(const StoredType& stored, TypeId type, int depth);
  vm::Value readMap(const StoredType& stored, TypeId type, int depth);
  vm::Value readStruct(uint32_t stored, TypeId type, int depth);
  void readFieldCount(const StoredType& stored);
  /// For each member of a stored enum or struct, its place in `type`, or `kNone`.
  const std::vector<uint32_t>& placesOfMembers(uint32_t stored, TypeId type);

  Reader& reader_;
  const Schema& schema_;
  const vm::Image& image_;
  const Program& program_;
  const ObjectIndex& objects_;
  std::span<const int64_t> droppedIds_;
  Losses& losses_;
  std::string attribute_;
  std::map<std::pair<uint32_t, TypeId>, std::vector<uint32_t>> places_;
};

}  // namespace pbml::snapshot
