#include "host/html/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/text/terminal_text.hpp"
#include "host/engine/report/wording.hpp"

namespace pbml::html {
namespace {

constexpr size_t kChangesUnfolded = 10;
constexpr size_t kMostChanges = 300;
constexpr size_t kLongestChangedValue = 80;

std::string briefly(const ShownValue& value, const host::Sight& sight) {
  return abbreviate(host::wordsFor(value, sight), kLongestChangedValue);
}

Markup fromTo(std::string_view what, std::string_view before, std::string_view now) {
  return markup("{} <del>{}</del> → <ins>{}</ins>", what, before, now);
}

Markup changeOf(const ShownAttribute& now, const ShownValue& before, const View& view) {
  if (now.isState()) return markup("{} {}", now.isActiveState() ? "now" : "no longer", now.name);
  if (isBlock(now.value.text) || isBlock(before.text)) return markup("{} has changed", now.name);
  const std::string words = briefly(now.value, view.report());
  if (!before.items.empty()) return markup("{} now <ins>{}</ins>", now.name, words);
  return fromTo(now.name, briefly(before, *view.earlier()), words);
}

/// An object's owner or parent, as far as the player knows it.
struct Relation {
  std::optional<int64_t> id;
  bool isWithheld;

  bool operator==(const Relation&) const = default;
  std::string wordsIn(const host::Sight& sight) const {
    if (id) return host::labelOf(sight.at(*id));
    return isWithheld ? "?" : "-";
  }
};

Markup changesOf(const ShownObject& now, const ShownObject& before, const View& view) {
  Markup changes;
  const auto add = [&](const Markup& change) {
    if (!changes.empty()) changes += "; ";
    changes += change;
  };
  const auto compare = [&](std::string_view name, Relation from, Relation to) {
    if (from != to) add(fromTo(name, from.wordsIn(*view.earlier()), to.wordsIn(view.report())));
  };
  compare("owner", {before.owner, before.ownerWithheld}, {now.owner, now.ownerWithheld});
  compare("in", {before.parent, before.parentWithheld}, {now.parent, now.parentWithheld});
  OnwardSearch search;
  for (const ShownAttribute& attribute : now.attributes) {
    const ShownValue* old = valueOf(before, attribute.name, search);
    if (old != nullptr && !attribute.unlisted && *old != attribute.value) add(changeOf(attribute, *old, view));
  }
  return changes;
}

struct Change {
  const ShownObject* object;
  Markup words;
};

/// Changes to the player's own objects come first.
std::vector<Change> allChanges(const View& view) {
  std::vector<Change> changes;
  for (const ShownObject& object : view.earlier()->objects) {
    if (view.report().find(object.id) != nullptr) continue;
    changes.push_back({&object, markup(R"(<span class="tag bad">gone from sight</span>)")});
  }
  for (const ShownObject& object : view.report().objects) {
    const ShownObject* before = view.before(object);
    Markup words =
        before == nullptr ? markup(R"(<span class="tag good">new in sight</span>)") : changesOf(object, *before, view);
    if (before != nullptr && before->seenIn.has_value() != object.seenIn.has_value())
      words = markup(R"(<span class="tag">{}</span> {})", object.seenIn ? "out of sight" : "in sight again", words);
    if (!words.empty()) changes.push_back({&object, std::move(words)});
  }
  std::stable_partition(changes.begin(), changes.end(),
                        [&](const Change& change) { return change.object->owner == view.report().playerId; });
  return changes;
}

Markup listOfChanges(std::span<const Change> changes, const View& view) {
  Markup items;
  for (const Change& change : changes) {
    const Markup label = change.object->id == host::kWorldId ? markup("The world") : view.badgeOf(*change.object);
    items.add("<dt>{}</dt><dd>{}</dd>\n", label, change.words);
  }
  return element("dl", "facts", items);
}

}  // namespace

Markup changesSection(const View& view) {
  if (view.earlier() == nullptr) return {};
  const std::vector<Change> changes = allChanges(view);
  const std::span<const Change> shown = std::span(changes).first(std::min(changes.size(), kMostChanges));
  Markup body = listOfChanges(shown.first(std::min(shown.size(), kChangesUnfolded)), view);
  if (shown.empty()) body += R"(<p class="quiet">Nothing that you can see.</p>)";
  if (shown.size() > kChangesUnfolded) {
    Markup rest = listOfChanges(shown.subspan(kChangesUnfolded), view);
    if (shown.size() < changes.size()) rest += R"(<p class="quiet">The others are too many to list.</p>)";
    body += foldout(markup("{} more", changes.size() - kChangesUnfolded), rest, false);
  }
  return titledPart(fmt::format("What changed since turn {}", view.earlier()->turn), body, "changes");
}

}  // namespace pbml::html
