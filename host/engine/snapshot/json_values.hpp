#pragma once

#include <string_view>
#include <vector>

#include "host/engine/snapshot/json_view.hpp"
#include "host/engine/snapshot/object_index.hpp"
#include "vm/value/cell.hpp"

namespace pbml::snapshot {

/// Reads the values of a dump, and refuses those that do not fit their type.
class JsonValues {
 public:
  JsonValues(const vm::Image& image, const ObjectIndex& objects)
      : image_(image), program_(image.program()), objects_(objects) {}

  vm::Value read(const JsonView& json, TypeId type, int depth = 0) const;

 private:
  vm::Ref readReference(const JsonView& json, TypeId type) const;
  vm::Value readList(const JsonView& json, TypeId type, int depth) const;
  vm::Value readMap(const JsonView& json, TypeId type, int depth) const;
  vm::Value readStruct(const JsonView& json, TypeId type, int depth) const;

  const vm::Image& image_;
  const Program& program_;
  const ObjectIndex& objects_;
};

[[noreturn]] void refuseName(const JsonView& place, std::string_view kind, std::string_view name,
                             const std::vector<std::string_view>& known);

/// The index of the declaration of that name. If there is none it fails at `place`, and offers the nearest.
template <typename Declaration, typename Projection = std::identity>
uint32_t findDeclared(const JsonView& place, std::string_view kind, std::string_view name,
                      const std::vector<Declaration>& declarations, Projection nameOf = {}) {
  for (uint32_t index = 0; index < declarations.size(); ++index) {
    if (std::invoke(nameOf, declarations[index]) == name) return index;
  }
  std::vector<std::string_view> known;
  known.reserve(declarations.size());
  for (const Declaration& declaration : declarations) known.emplace_back(std::invoke(nameOf, declaration));
  refuseName(place, kind, name, known);
}

}  // namespace pbml::snapshot
