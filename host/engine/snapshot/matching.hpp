#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "host/engine/snapshot/schema.hpp"

namespace pbml::snapshot {

/// Which class and field of the rules each stored one has become, by name and by `was`. `kNone` where there is none.
class Matching {
 public:
  Matching(const Schema& schema, const Program& program);

  ClassId classFor(size_t storedClass) const { return classes_[storedClass]; }
  FieldId fieldFor(size_t storedClass, size_t member) const { return fields_[storedClass][member]; }

  ClassId classOnceNamed(std::string_view storedName) const;
  FieldId fieldOnceNamed(ClassId type, std::string_view storedName) const;
  /// Whether code without layout is the same in the rules as it was, but for what they rename.
  bool wordedAlike(std::string_view storedWording, std::string_view declared) const;

 private:
  void noteRenamings(const Program& program);
  void matchRenamedTriggers(const std::vector<StoredMember>& members, const Class& type,
                            std::vector<FieldId>& heirs) const;

  const Schema& schema_;
  std::vector<ClassId> classes_;
  std::vector<std::vector<FieldId>> fields_;
  /// For each class of the rules, the stored one that it was.
  std::vector<uint32_t> origins_;
  /// Of each `was`: the old name and the new.
  std::set<std::pair<std::string_view, std::string_view>> renamings_;
};

/// For each value of a stored enum or field of a stored struct, its place in `type`, by name and by `was`; or `kNone`.
std::vector<uint32_t> matchMembers(const StoredType& stored, const Program& program, const Type& type);

}  // namespace pbml::snapshot
