#include "host/snapshot/matching.hpp"

#include <algorithm>
#include <unordered_map>

#include "host/snapshot/errors.hpp"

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

}  // namespace

Matching::Matching(const Schema& schema, const Program& program)
    : schema_(schema), classes_(matchNames(schema.classes, program.classes)), origins_(program.classes.size(), kNone) {
  if (classes_.size() <= kPlayerClass || classes_[kWorldClass] != kWorldClass ||
      classes_[kPlayerClass] != kPlayerClass) {
    throw BadState("`World` and `Player` must keep their names");
  }
  fields_.resize(classes_.size());
  for (uint32_t index = 0; index < classes_.size(); ++index) {
    const std::vector<StoredMember>& members = schema.classes[index].members;
    if (classes_[index] == kNone) {
      fields_[index].assign(members.size(), kNone);
    } else {
      fields_[index] = matchNames(members, program.classes[classes_[index]].fields);
      origins_[classes_[index]] = index;
    }
  }
}

ClassId Matching::classOnceNamed(std::string_view storedName) const {
  return heirOf(storedName, schema_.classes, classes_);
}

FieldId Matching::fieldOnceNamed(ClassId type, std::string_view storedName) const {
  const uint32_t origin = origins_[type];
  return origin == kNone ? kNone : heirOf(storedName, schema_.classes[origin].members, fields_[origin]);
}

}  // namespace pbml::snapshot
