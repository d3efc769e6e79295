#include "compiler/syntax/placement.hpp"

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace pbml::syntax {
namespace {

struct Placement {
  std::string_view what;
  unsigned places;
  std::string_view advice;
};

constexpr unsigned placeBit(Place place) { return 1U << static_cast<unsigned>(place); }

constexpr unsigned kInFile = placeBit(Place::File);
constexpr unsigned kInLibrary = placeBit(Place::Library);
constexpr unsigned kInStruct = placeBit(Place::Struct);
constexpr unsigned kInClass = placeBit(Place::Class);
constexpr unsigned kInClassOrState = kInClass | placeBit(Place::State);
constexpr std::string_view kToTopLevel = "move it to top level, and check that the braces above pair up";
constexpr std::string_view kToClass = "move it into the body of a class or behavior";

Placement placementOfFunction(const ast::Function& function) {
  if (function.isCommand) return {"a command", kInClassOrState, "move it into a class, such as `class Player`"};
  if (function.isView) return {"a view", kInClassOrState, "move it into `class Player`"};
  if (function.visibility.kind != ast::Visibility::Unmarked) {
    return {"a `public` or `hidden` function", kInClassOrState, "remove the mark: it says what players see of objects"};
  }
  return {"a function", kInFile | kInLibrary | kInClassOrState, "move it to top level, with the struct as a parameter"};
}

Placement placementOfAttributes(const ast::Attributes& attributes) {
  if (attributes.isStat) return {"a stat", kInClass, kToClass};
  if (attributes.visibility.kind != ast::Visibility::Unmarked)
    return {"a `public` or `hidden` attribute", kInClass, kToClass};
  return {"a variable", kInClass | kInStruct,
          "move it into the body of a class (`class World` holds what is global), or make it a `const` at top level"};
}

Placement placementOf(const ast::Decl& declaration) {
  if (const auto* function = declaration.as<ast::Function>()) return placementOfFunction(*function);
  if (const auto* attributes = declaration.as<ast::Attributes>()) return placementOfAttributes(*attributes);
  if (const auto* part = declaration.as<ast::Class>())
    return {part->isBehavior ? "a behavior" : "a class", kInFile, kToTopLevel};
  if (declaration.is<ast::Struct>()) return {"a struct", kInFile, kToTopLevel};
  if (declaration.is<ast::Enum>()) return {"an enum", kInFile, kToTopLevel};
  if (declaration.is<ast::Event>())
    return {"an event", kInFile, "move it to top level; a class listens to it with `on`"};
  if (declaration.is<ast::Library>()) return {"a library", kInFile, kToTopLevel};
  if (declaration.is<ast::Test>()) return {"a test", kInFile, kToTopLevel};
  if (declaration.is<ast::Upgrade>()) return {"an `upgrade` block", kInFile, kToTopLevel};
  if (const auto* constant = declaration.as<ast::Const>(); constant != nullptr && constant->isOption)
    return {"an option", kInFile, kToTopLevel};
  if (declaration.is<ast::Const>())
    return {"a `const`", kInFile | kInLibrary, "move it to top level, or into a library"};
  if (declaration.is<ast::Reveal>()) return {"`public` or `hidden`", kInClass, kToClass};
  if (declaration.is<ast::Device>()) return {"a device", kInClass, kToClass};
  if (declaration.is<ast::Hook>())
    return {"`enter` or `exit`", kInClassOrState, "move it into a class, such as `class World`"};
  if (declaration.is<ast::Listener>()) return {"a listener", kInClassOrState, kToClass};
  if (declaration.is<ast::When>()) return {"a `when`", kInClassOrState, kToClass};
  if (declaration.is<ast::Effect>()) return {"an effect", kInClassOrState, kToClass};
  if (declaration.is<ast::State>()) return {"a state", kInClassOrState, kToClass};
  return {{}, ~0U, {}};
}

}  // namespace

std::optional<Diagnostic> checkPlacement(const ast::Decl& declaration, Place place, Span where) {
  static constexpr std::array kPlaces = {"at top level", "in a library", "in a struct", "in a class", "in a state"};
  const Placement placement = placementOf(declaration);
  if ((placement.places & placeBit(place)) != 0) return std::nullopt;
  return Diagnostic{Code::Syntax,
                    where,
                    fmt::format("{} cannot stand {}", placement.what, kPlaces.at(static_cast<size_t>(place))),
                    {},
                    Fix{std::string(placement.advice)}};
}

}  // namespace pbml::syntax
