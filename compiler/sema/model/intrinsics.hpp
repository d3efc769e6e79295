#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pbml::sema {

/// The library's functions that take a type or an attribute instead of a value, and so are the checker's own.
enum class Intrinsic : uint8_t { All, Pending, Base, Effects, Known, LastSeen, Table, Children, Has, Enclosing };

struct IntrinsicInfo {
  std::string_view name;
  /// Whether it is a method of every object.
  bool isMethod;
  std::string_view signature;
  std::string_view example;
  std::string_view summary;
};

/// Indexed by `Intrinsic`.
inline constexpr std::array kIntrinsics = {
    IntrinsicInfo{"all", false, "T[] all(T)", "all(Ship)",
                  "The live objects of a class or behavior, by id; or the values of an enum."},
    IntrinsicInfo{"pending", false, "T pending(attribute)", "pending(gold)",
                  "What an attribute would become if only this actor's writes so far were committed."},
    IntrinsicInfo{"base", false, "T base(stat)", "base(power)", "The stored value of a stat, without its effects."},
    IntrinsicInfo{"effects", false, "Effect[] effects(stat or object, ranges)", "effects(walls.strength)",
                  "The active effects on a stat, or on all stats of an object; ranges are joined by `|`."},
    IntrinsicInfo{"known", false, "boolean known(member)", "known(fort.garrison)",
                  "In a view, whether the player knows an attribute or a `public` method; elsewhere true."},
    IntrinsicInfo{"lastSeen", false, "int lastSeen(object or member)", "lastSeen(fort)",
                  "In a view, the turn as of which the player knows it, or -1; elsewhere this turn."},
    IntrinsicInfo{"table", false, "Row[] table(path)", "table(\"provinces.csv\")",
                  "The rows of a spreadsheet in the world's folder, read at compile time."},
    IntrinsicInfo{"children", true, "T[] children(T)", "children(Ship)", "The live children of a type, by id."},
    IntrinsicInfo{"has", true, "boolean has(T)", "has(Palace)", "Whether there is a live child of a type."},
    IntrinsicInfo{"enclosing", true, "T enclosing(T)", "enclosing(City)",
                  "The nearest of the object and its ancestors that is of a type, or null."},
};

}  // namespace pbml::sema
