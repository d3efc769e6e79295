#include "host/engine/names/directory.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/knowledge/memories.hpp"
#include "host/engine/rules/words.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {

bool Directory::isOf(const Listed& listed, const std::vector<ClassId>& classes) const {
  return listed.mask == nullptr ? std::ranges::binary_search(classes, listed.type)
                                : world_.program().passesAs(*listed.mask, classes);
}

Listed Directory::listAlias(const vm::Alias& alias) const {
  return {alias.number, alias.type, aliasesFrom_->world().isLive(alias.object) ? alias.object : vm::kNull};
}

std::optional<Listed> Directory::withAlias(std::string_view name) const {
  const auto& aliases = aliasesFrom_->progress().aliases;
  const auto found = aliases.empty() ? aliases.end() : aliases.find({player_, keyOf(name)});
  return found == aliases.end() ? std::nullopt : std::optional(listAlias(found->second));
}

std::optional<Listed> Directory::aliasedWithId(int64_t id) const {
  const auto& aliases = aliasesFrom_->progress().aliases;
  for (auto each = aliases.lower_bound({player_, ""}); each != aliases.end() && each->first.first == player_; ++each) {
    if (each->second.number == id) return listAlias(each->second);
  }
  return std::nullopt;
}

vm::Ref NameIndex::objectNumbered(int64_t number) {
  if (!world_.program().hidesIds()) return world_.find(number);
  if (!byNumber_) byNumber_ = objectsByNumber(world_);
  const auto found = byNumber_->find(number);
  return found != byNumber_->end() && world_.isLive(found->second) && world_.numberOf(found->second) == number
             ? found->second
             : vm::kNull;
}

std::string_view NameIndex::nameOf(vm::Ref object) const {
  const Program& program = world_.program();
  const FieldId field = vocabulary_.nameField(world_.classOf(object));
  const Type& type = program.types[world_.declarationOf(object).fields[field].type];
  const vm::Slot name = world_.stored(object, field);
  if (type.kind == TypeKind::String) return vm::asText(name);
  return program.enums[type.declaration].values[static_cast<size_t>(name)];
}

const NameIndex::ClassIndex* NameIndex::indexOf(ClassId type, std::span<const vm::Ref> objects) {
  constexpr size_t kFewObjects = 16;
  // Building an index costs about as much as this many searches.
  constexpr int kSearchesWorthAnIndex = 8;
  if (objects.size() <= kFewObjects) return nullptr;
  ClassIndex& index = classes_[type];
  if (!index.next.empty()) return &index;
  if (++index.searches <= kSearchesWorthAnIndex) return nullptr;
  index.firstInBucket.resize(objects.size());
  index.next.resize(objects.size());
  for (auto place = static_cast<uint32_t>(objects.size()); place > 0; --place) {
    index.next[place - 1] =
        std::exchange(index.firstInBucket[index.bucketOf(keyOf(nameOf(objects[place - 1])))], place);
  }
  return &index;
}

std::vector<vm::Ref> NameIndex::find(ClassId type, const std::string& key) {
  std::vector<vm::Ref> found;
  if (vocabulary_.nameField(type) == kNone || key.empty()) return found;
  const auto consider = [&](vm::Ref object) {
    if (hasKey(nameOf(object), key)) found.push_back(object);
  };
  const std::span<const vm::Ref> objects = world_.live(type);
  if (const ClassIndex* index = indexOf(type, objects)) {
    for (uint32_t place = index->firstInBucket[index->bucketOf(key)]; place != 0; place = index->next[place - 1]) {
      consider(objects[place - 1]);
    }
  } else {
    std::ranges::for_each(objects, consider);
  }
  return found;
}

std::optional<Listed> LiveDirectory::withId(int64_t id) {
  const vm::Ref object = game_.world().find(id);
  if (object == vm::kNull || !sees(object)) return std::nullopt;
  return Listed{id, game_.world().classOf(object), object};
}

size_t LiveDirectory::withName(ClassId type, const std::string& key, std::vector<Listed>& found) {
  const std::vector<vm::Ref> namesakes = index_.find(type, key);
  for (const vm::Ref object : namesakes) {
    if (sees(object) && seesName(object)) found.push_back({game_.world().idOf(object), type, object});
  }
  return namesakes.size();
}

std::vector<std::string> LiveDirectory::names(ClassId type) {
  std::vector<std::string> seen;
  if (index_.vocabulary().nameField(type) == kNone) return seen;
  for (const vm::Ref object : game_.world().live(type)) {
    if (sees(object) && seesName(object)) seen.emplace_back(index_.nameOf(object));
  }
  return seen;
}

bool LiveDirectory::seesName(vm::Ref object) {
  const FieldId field = index_.vocabulary().nameField(game_.world().classOf(object));
  return field != kNone && game_.seesField(player_, object, field);
}

RememberedDirectory::RememberedDirectory(const vm::Game& game, NameIndex& index, vm::Ref player,
                                         std::vector<Sighting> sightings)
    : Directory(game, player), index_(index), sightings_(std::move(sightings)) {
  for (const Sighting& sighting : sightings_) {
    if (!sighting.name.empty()) byKey_[keyOf(sighting.name)].push_back(&sighting);
  }
}

std::optional<Listed> RememberedDirectory::withId(int64_t id) {
  const auto sighting = std::ranges::lower_bound(sightings_, id, {}, &Sighting::id);
  if (sighting == sightings_.end() || sighting->id != id) return std::nullopt;
  const vm::Ref object = index_.objectNumbered(id);
  for (const Mask& mask : world_.program().masks) {
    if (mask.shape.name == sighting->className)
      return Listed{id, world_.program().objectTypes[mask.types.back()].classes.front(), object, &mask};
  }
  if (object != vm::kNull) return Listed{id, world_.classOf(object), object};
  const std::vector<Class>& classes = world_.program().classes;
  const auto type = std::ranges::find(classes, sighting->className, &Class::name);
  if (type == classes.end()) return std::nullopt;
  return Listed{id, static_cast<ClassId>(type - classes.begin()), vm::kNull};
}

size_t RememberedDirectory::withName(ClassId type, const std::string& key, std::vector<Listed>& found) {
  const auto namesakes = byKey_.find(key);
  if (namesakes == byKey_.end()) return 0;
  for (const Sighting* sighting : namesakes->second) {
    const std::optional<Listed> listed = withId(sighting->id);
    if (listed && listed->type == type) found.push_back(*listed);
  }
  return namesakes->second.size();
}

std::vector<std::string> RememberedDirectory::names(ClassId type) {
  std::vector<std::string> seen;
  for (const Sighting& sighting : sightings_) {
    if (!sighting.name.empty() && sighting.className == world_.program().classes[type].name) {
      seen.push_back(sighting.name);
    }
  }
  return seen;
}

std::unique_ptr<Directory> directoryOfNow(vm::Game& game, NameIndex& index, const Knower& knower, bool forAnswer) {
  if (!index.vocabulary().hasPlainSight())
    return std::make_unique<RememberedDirectory>(game, index, knower.player, sightingsOf(game, knower, forAnswer));
  auto live = std::make_unique<LiveDirectory>(game, index, knower.player);
  if (forAnswer) live->includeOffered();
  return live;
}

}  // namespace pbml::host
