#include "compiler/sema/bodies/native_signatures.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

constexpr std::string_view kMapPattern = "map<K, V>";

TypePattern parsePattern(std::string_view text) {
  // Indexed by `TypeId`.
  static constexpr auto kFirstTypes =
      std::to_array<std::string_view>({"void", "int", "float", "boolean", "string", "object", "Player"});
  if (text.starts_with(kMapPattern)) return {TypePattern::Shape::Map};
  text = text.substr(0, text.find(' '));
  TypePattern pattern;
  if (text.ends_with("[]")) {
    pattern.shape = TypePattern::Shape::List;
    text.remove_suffix(2);
  }
  if (text.size() == 1) {
    pattern.variable = text.front();
  } else {
    pattern.fixed = static_cast<TypeId>(std::find(kFirstTypes.begin(), kFirstTypes.end(), text) - kFirstTypes.begin());
  }
  return pattern;
}

NativeSignature parseSignature(const NativeInfo& native) {
  NativeSignature signature{{}, parsePattern(native.result)};
  for (std::string_view rest = native.parameters; !rest.empty();) {
    signature.parameters.push_back(parsePattern(rest));
    const size_t comma = rest.find(", ", rest.starts_with(kMapPattern) ? kMapPattern.size() : 0);
    rest = comma == std::string_view::npos ? "" : rest.substr(comma + 2);
  }
  return signature;
}

}  // namespace

const NativeSignature& nativeSignatureAt(uint32_t row) {
  static const std::vector<NativeSignature> kSignatures = [] {
    std::vector<NativeSignature> signatures(kNatives.size());
    std::transform(kNatives.begin(), kNatives.end(), signatures.begin(), parseSignature);
    return signatures;
  }();
  return kSignatures[row];
}

void TypeBindings::learn(const TypePattern& pattern, TypeId type) {
  const Type described = typeInfo(model_, type);
  if (pattern.shape == TypePattern::Shape::Map) {
    key_ = described.key;
    item_ = described.element;
    return;
  }
  if (pattern.variable == 0) return;
  if (pattern.shape == TypePattern::Shape::List)
    type = described.kind == TypeKind::List ? described.element : kVoidType;
  TypeId& bound = slot(pattern.variable);
  if (pattern.variable == 'N') {
    if (isNumber(type) && bound != kFloatType) bound = type;
  } else if (bound == kVoidType && (pattern.variable != 'O' || isOrdered(model_, type))) {
    bound = type;
  }
}

TypeId TypeBindings::apply(const TypePattern& pattern) const {
  if (pattern.shape == TypePattern::Shape::Map) return model_.intern.mapOf(key_, item_);
  TypeId type = pattern.fixed;
  if (pattern.variable != 0) type = pattern.variable == 'K' ? key_ : item_;
  return pattern.shape == TypePattern::Shape::List && type != kVoidType ? model_.intern.listOf(type) : type;
}

}  // namespace pbml::sema
