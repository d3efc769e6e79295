#pragma once

#include <string_view>
#include <vector>

#include "host/snapshot/schema.hpp"

namespace pbml::snapshot {

/// Which class and field of the rules each stored one has become, by name and by `was`. `kNone` where there is none.
class Matching {
 public:
  Matching(const Schema& schema, const Program& program);

  ClassId classFor(size_t storedClass) const { return classes_[storedClass]; }
  FieldId fieldFor(size_t storedClass, size_t member) const { return fields_[storedClass][member]; }

  ClassId classOnceNamed(std::string_view storedName) const;
  FieldId fieldOnceNamed(ClassId type, std::string_view storedName) const;

 private:
  const Schema& schema_;
  std::vector<ClassId> classes_;
  std::vector<std::vector<FieldId>> fields_;
  /// For each class of the rules, the stored one that it was.
  std::vector<uint32_t> origins_;
};

}  // namespace pbml::snapshot
