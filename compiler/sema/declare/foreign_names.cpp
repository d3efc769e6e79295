#include "compiler/sema/declare/foreign_names.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace pbml::sema {
namespace {

struct ForeignName {
  Usage usage;
  /// Each with a space before and after it.
  std::string_view names;
  /// What can stand in the name's place, or else advice.
  std::string_view replacement;
  std::string_view advice = {};
};

constexpr auto kForeignNames = std::to_array<ForeignName>({
    {Usage::Type, " bool Boolean Bool ", "boolean"},
    {Usage::Type, " Integer Int integer long Long short byte ", "int"},
    {Usage::Type, " double Double Float number ", "float"},
    {Usage::Type, " String str char ", "string"},
    {Usage::Type, " Object ", "object"},
    {Usage::Type, " let auto local val ", "var"},
    {Usage::Type, " list List ArrayList array Array ", "", "a list's type is its items' type with `[]`, as in `int[]`"},
    {Usage::Type, " dict Map HashMap map table ", "", "a map's type names its keys and values: `map<string, int>`"},
    {Usage::Type, " def function fn func ", "",
     "a function begins with its result's type, or with its name if it has none"},
    {Usage::Value, " this ", "self"},
    {Usage::Value, " nil None NULL nullptr undefined ", "null"},
    {Usage::Value, " True TRUE ", "true"},
    {Usage::Value, " False FALSE ", "false"},
    {Usage::Value, " super ", "", "a method cannot call the one it replaces: move the shared code into a third"},
    {Usage::Value, " System console io ", "", "write `print(…)` to show a value"},
    {Usage::Value, " math ", "", "the library is `Math`, as in `Math::abs(x)`"},
    {Usage::Value, " random ", "", "the library is `Random`, as in `Random::between(1, 6)`"},
    {Usage::Function, " println printf puts log ", "print"},
    {Usage::Function, " len length size ", "", "a list, map or string has a method for that: `items.size()`"},
    {Usage::Function, " str tostring toString format ", "", "put the value inside a string: `\"{value}\"`"},
    {Usage::Function, " tonumber parseInt ", "", "a string has methods for that: `text.toInt()`, `text.toFloat()`"},
    {Usage::Function, " range ", "", "write a range with dots: `for (i in 0..10)`"},
    {Usage::Function, " pairs ipairs ", "", "loop over the collection itself: `for (key, value in stock)`"},
    {Usage::Function, " enumerate ", "", "loop over the indexes: `for (i in 0..items.size())`"},
    {Usage::Function, " isinstance instanceof type ", "", "test an object's class with `thing is Ship`"},
    {Usage::Function, " random rand randint randrange nextInt ", "",
     "write `Random::between(1, 6)` or `Random::fraction()`"},
    {Usage::Function, " sorted reversed ", "", "that is a method of lists, as in `items.sorted()`"},
    {Usage::ListMember, " add append ", "", "use `push(item)` on a local, or `add item to attribute;`"},
    {Usage::ListMember, " remove delete ", "", "use `removeAt(index)` on a local, or `remove item from attribute;`"},
    {Usage::ListMember, " get ", "", "read an item with `items[index]`"},
    {Usage::ListMember, " sort ", "", "`sorted()` gives a sorted copy; for a key, `[x for x in items order by x.key]`"},
    {Usage::ListMember, " reverse ", "", "`reversed()` gives a reversed copy"},
    {Usage::ListMember, " addAll extend concat ", "", "join lists with `+`"},
    {Usage::ListMember, " map filter stream forEach ", "",
     "write `[x.name for x in items if x.alive]`, or a `for` loop"},
    {Usage::ListMember, " index find ", "indexOf"},
    {Usage::MapMember, " get getOrDefault ", "", "read with `stock[key]`; a missing key gives the zero value"},
    {Usage::MapMember, " put ", "", "write `stock[key] = value;` on a local, or `set stock[key] to value;`"},
    {Usage::MapMember, " remove delete pop ", "", "use `erase(key)` on a local, or `remove key from attribute;`"},
    {Usage::MapMember, " containsKey has ", "contains"},
    {Usage::MapMember, " keySet ", "keys"},
    {Usage::MapMember, " items entrySet entries ", "", "loop over the map itself: `for (key, value in stock)`"},
    {Usage::StringMember, " substring sub ", "slice"},
    {Usage::StringMember, " toUpperCase ", "upper"},
    {Usage::StringMember, " toLowerCase ", "lower"},
    {Usage::StringMember, " strip ", "trim"},
    {Usage::StringMember, " find ", "indexOf"},
    {Usage::StringMember, " charAt ", "", "take one character with `text.slice(i, i + 1)`"},
    {Usage::StringMember, " format ", "", "put the values inside the string: `\"hull {hull}\"`"},
    {Usage::StringMember, " join ", "", "that is a method of the list: `items.join(\", \")`"},
    {Usage::AnyMember, " length len count ", "", "a list, map or string gives its length with `size()`"},
    {Usage::AnyMember, " equals ", "", "compare with `==`, which goes by content"},
    {Usage::AnyMember, " toString ", "", "put the value inside a string: `\"{value}\"`"},
});

constexpr size_t kMaxListedNames = 24;

}  // namespace

void adviseOnForeignName(Remarks& remarks, Usage usage, const ast::Name& name) {
  const std::string word = fmt::format(" {} ", name.text);
  for (const ForeignName& foreign : kForeignNames) {
    if (foreign.usage != usage || foreign.names.find(word) == std::string_view::npos) continue;
    if (foreign.replacement.empty()) {
      remarks.advise("{}", foreign.advice);
    } else {
      remarks.replace(name.span, std::string(foreign.replacement));
    }
  }
}

void adviseOnNames(Remarks& remarks, const Scope& scope) {
  if (scope.symbols.empty() || scope.symbols.size() > kMaxListedNames) return;
  std::vector<std::string_view> names = scope.names();
  std::sort(names.begin(), names.end());
  std::string listed;
  for (const std::string_view name : names) listed += fmt::format("{}`{}`", listed.empty() ? "" : ", ", name);
  remarks.advise("choose from {}", listed);
}

}  // namespace pbml::sema
