#include "host/html/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/text/terminal_text.hpp"
#include "host/engine/report/wording.hpp"
#include "host/html/earlier.hpp"
#include "host/html/markup.hpp"

namespace pbml::html {
namespace {

constexpr size_t kChangesUnfolded = 10;
constexpr size_t kMostChanges = 300;
constexpr size_t kLongestChangedValue = 80;

std::string briefly(const ShownValue& value, const Report& report) {
  return escape(abbreviate(host::wordsFor(value, report), kLongestChangedValue));
}

std::string fromTo(std::string_view what, std::string_view before, std::string_view now) {
  return fmt::format("{} <del>{}</del> → <ins>{}</ins>", escape(what), before, now);
}

std::string changeOf(const ShownAttribute& now, const ShownValue& before, const View& view) {
  if (now.isState) return (now.value.integer != 0 ? "now " : "no longer ") + escape(now.name);
  if (isBlock(now.value.text) || isBlock(before.text)) return escape(now.name) + " has changed";
  const std::string words = briefly(now.value, view.report());
  const bool isNameable = before.kind != ShownValue::Kind::Object || view.earlier()->find(before.integer) != nullptr;
  if (!before.items.empty() || !isNameable) return fmt::format("{} now <ins>{}</ins>", escape(now.name), words);
  return fromTo(now.name, briefly(before, *view.earlier()), words);
}

std::string labelOrNone(std::optional<int64_t> id, const Report& report) {
  return id ? escape(host::labelOf(*report.find(*id))) : "-";
}

std::vector<std::string> changesOf(const ShownObject& now, const ShownObject& before, const View& view) {
  std::vector<std::string> changes;
  const auto relation = [&](std::string_view name, std::optional<int64_t> from, std::optional<int64_t> to) {
    if (from != to) changes.push_back(fromTo(name, labelOrNone(from, *view.earlier()), labelOrNone(to, view.report())));
  };
  relation("owner", before.owner, now.owner);
  relation("in", before.parent, now.parent);
  OnwardSearch search;
  for (const ShownAttribute& attribute : now.attributes) {
    const ShownValue* old = valueOf(before, attribute.name, search);
    if (old != nullptr && !isSame(*old, attribute.value)) changes.push_back(changeOf(attribute, *old, view));
  }
  return changes;
}

struct Change {
  const ShownObject* object;
  /// Markup.
  std::string words;
};

/// The player's own come first.
std::vector<Change> allChanges(const View& view) {
  std::vector<Change> changes;
  for (const ShownObject& object : view.earlier()->objects) {
    if (view.report().find(object.id) != nullptr) continue;
    changes.push_back({&object, element("span", "tag bad", "gone from sight")});
  }
  for (const ShownObject& object : view.report().objects) {
    const ShownObject* before = view.before(object);
    std::string words = before == nullptr ? element("span", "tag good", "new in sight")
                                          : fmt::to_string(fmt::join(changesOf(object, *before, view), "; "));
    if (!words.empty()) changes.push_back({&object, std::move(words)});
  }
  std::stable_partition(changes.begin(), changes.end(),
                        [&](const Change& change) { return change.object->owner == view.report().playerId; });
  return changes;
}

std::string listOfChanges(std::span<const Change> changes, const View& view) {
  std::string items;
  for (const Change& change : changes) {
    const std::string label = change.object->id == 0 ? "The world" : view.badgeOf(*change.object);
    items += fmt::format("<dt>{}</dt><dd>{}</dd>\n", label, change.words);
  }
  return element("dl", "facts", items);
}

}  // namespace

std::string changesSection(const View& view) {
  if (view.earlier() == nullptr) return {};
  const std::vector<Change> changes = allChanges(view);
  const std::span<const Change> shown = std::span(changes).first(std::min(changes.size(), kMostChanges));
  std::string body = shown.empty() ? element("p", "quiet", "Nothing that you can see.")
                                   : listOfChanges(shown.first(std::min(shown.size(), kChangesUnfolded)), view);
  if (shown.size() > kChangesUnfolded) {
    std::string rest = listOfChanges(shown.subspan(kChangesUnfolded), view);
    if (shown.size() < changes.size()) rest += element("p", "quiet", "The others are too many to list.");
    body += foldout(fmt::format("{} more", changes.size() - kChangesUnfolded), rest, false);
  }
  return section(fmt::format("What changed since turn {}", view.earlier()->turn), body);
}

}  // namespace pbml::html
