#include "host/engine/snapshot/matching.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/text/code_layout.hpp"
#include "core/text/names.hpp"
#include "core/text/unicode.hpp"
#include "host/engine/snapshot/errors.hpp"

namespace pbml::snapshot {
namespace {

/// For each stored class or member, the declaration that takes it over.
template <typename Stored, typename Declared>
std::vector<uint32_t> matchNames(const std::vector<Stored>& stored, const std::vector<Declared>& declared) {
  std::unordered_map<std::string_view, uint32_t> positions;
  for (uint32_t index = 0; index < stored.size(); ++index) positions.emplace(stored[index].name, index);

  std::vector<uint32_t> heirs(stored.size(), kNone);
  const auto claim = [&](const std::string& name, uint32_t heir) {
    const auto found = positions.find(name);
    if (found == positions.end() || heirs[found->second] != kNone) return false;
    heirs[found->second] = heir;
    return true;
  };
  // A `was` that stays in the rules must not rename again, when the old name has been given to something else.
  const auto alreadyRenamed = [&](const Declared& declaration) {
    const auto found = positions.find(declaration.name);
    return found != positions.end() && stored[found->second].formerName == declaration.formerName;
  };

  std::vector<uint32_t> unrenamed;
  for (uint32_t index = 0; index < declared.size(); ++index) {
    if (alreadyRenamed(declared[index]) || !claim(declared[index].formerName, index)) unrenamed.push_back(index);
  }
  for (const uint32_t index : unrenamed) claim(declared[index].name, index);
  return heirs;
}

template <typename Stored>
uint32_t heirOf(std::string_view name, const std::vector<Stored>& stored, const std::vector<uint32_t>& heirs) {
  const auto found = std::ranges::find(stored, name, &Stored::name);
  return found == stored.end() ? kNone : heirs[static_cast<size_t>(found - stored.begin())];
}

/// Takes a name, or else one character, from the front.
std::string_view takeWord(std::string_view& code) {
  const auto length = static_cast<size_t>(std::ranges::find_if_not(code, isInName) - code.begin());
  const std::string_view word = code.substr(0, std::max<size_t>(length, 1));
  code.remove_prefix(word.size());
  return word;
}

}  // namespace

std::vector<uint32_t> matchMembers(const StoredType& stored, const Program& program, const Type& type) {
  if (type.kind == TypeKind::Struct) return matchNames(stored.members, program.structs[type.declaration].fields);
  // A table's `was` column spells `iron` as `Iron`, though the stored enum may have been written by hand.
  std::unordered_map<std::string, std::string> spellings;
  for (const StoredMember& value : stored.members) spellings.emplace(value.name, value.name);
  for (const StoredMember& value : stored.members) spellings.emplace(nameFromWords(value.name), value.name);
  const Enum& declared = program.enums[type.declaration];
  std::vector<StoredMember> values;
  for (size_t value = 0; value < declared.values.size(); ++value) {
    const auto former = spellings.find(declared.formerNames[value]);
    values.push_back(
        {declared.values[value], former == spellings.end() ? declared.formerNames[value] : former->second});
  }
  return matchNames(stored.members, values);
}

Matching::Matching(const Schema& schema, const Program& program)
    : schema_(schema), classes_(matchNames(schema.classes, program.classes)), origins_(program.classes.size(), kNone) {
  if (classes_.size() <= kPlayerClass || classes_[kWorldClass] != kWorldClass ||
      classes_[kPlayerClass] != kPlayerClass) {
    throw BadState("`World` and `Player` must keep their names");
  }
  noteRenamings(program);
  fields_.resize(classes_.size());
  for (uint32_t index = 0; index < classes_.size(); ++index) {
    const std::vector<StoredMember>& members = schema.classes[index].members;
    if (classes_[index] == kNone) {
      fields_[index].assign(members.size(), kNone);
    } else {
      fields_[index] = matchNames(members, program.classes[classes_[index]].fields);
      matchRenamedTriggers(members, program.classes[classes_[index]], fields_[index]);
      origins_[classes_[index]] = index;
    }
  }
}

void Matching::noteRenamings(const Program& program) {
  for (const Class& type : program.classes) {
    if (!type.formerName.empty()) renamings_.emplace(type.formerName, type.name);
    for (const Field& field : type.fields) {
      if (!field.formerName.empty()) renamings_.emplace(field.formerName, field.name);
    }
  }
  for (const Enum& type : program.enums) {
    for (size_t value = 0; value < type.values.size(); ++value) {
      if (!type.formerNames[value].empty()) renamings_.emplace(type.formerNames[value], type.values[value]);
    }
  }
  for (const Struct& type : program.structs) {
    for (const StructField& field : type.fields) {
      if (!field.formerName.empty()) renamings_.emplace(field.formerName, field.name);
    }
  }
}

/// A `when` is named by its condition, and must not run again because something in that has been renamed.
void Matching::matchRenamedTriggers(const std::vector<StoredMember>& members, const Class& type,
                                    std::vector<FieldId>& heirs) const {
  for (size_t member = 0; member < members.size(); ++member) {
    for (FieldId field = 0; heirs[member] == kNone && field < type.fields.size(); ++field) {
      const bool fits =
          type.fields[field].kind == FieldKind::Trigger && wordedAlike(members[member].name, type.fields[field].name);
      if (fits && std::ranges::find(heirs, field) == heirs.end()) heirs[member] = field;
    }
  }
}

bool Matching::wordedAlike(std::string_view storedWording, std::string_view declared) const {
  // Format 1 kept the spaces within a string's braces.
  const std::string tidied = withoutLayout(storedWording);
  std::string_view stored = tidied;
  while (!stored.empty() && !declared.empty()) {
    const std::pair words{takeWord(stored), takeWord(declared)};
    if (words.first != words.second && !renamings_.contains(words)) return false;
  }
  return stored.empty() && declared.empty();
}

ClassId Matching::classOnceNamed(std::string_view storedName) const {
  return heirOf(storedName, schema_.classes, classes_);
}

FieldId Matching::fieldOnceNamed(ClassId type, std::string_view storedName) const {
  const uint32_t origin = origins_[type];
  return origin == kNone ? kNone : heirOf(storedName, schema_.classes[origin].members, fields_[origin]);
}

}  // namespace pbml::snapshot
