#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/sema/bodies/expressions.hpp"
#include "compiler/sema/bodies/native_signatures.hpp"
#include "compiler/sema/bodies/targets.hpp"
#include "compiler/sema/declare/declare.hpp"
#include "compiler/sema/model/signatures.hpp"
#include "compiler/sema/model/type_rules.hpp"
#include "core/library/natives.hpp"

namespace pbml::sema {
namespace {

/// Of the rows with the symbol's name, the first that takes `count` values.
std::optional<uint32_t> rowTaking(const Symbol& symbol, size_t count) {
  for (uint32_t row = symbol.index; row < kNatives.size(); ++row) {
    const NativeInfo& native = kNatives.at(row);
    if (native.name != symbol.name || native.owner != kNatives.at(symbol.index).owner) break;
    if (nativeSignatureAt(row).parameters.size() == count) return row;
  }
  return std::nullopt;
}

void reportNativeArity(Body& body, const Symbol& symbol, bool isMethod, size_t given, Span span) {
  const size_t wanted = kNatives.at(symbol.index).parameterCount() - (isMethod ? 1 : 0);
  Remarks remarks = reportArgumentCount(body, symbol, wanted, given, span);
  const auto native = static_cast<Native>(symbol.index);
  if ((native == Native::least || native == Native::greatest) && given == 2) {
    remarks.advise("it takes a list; for two numbers, write `Math::{}(a, b)`", symbol.name);
  } else if (native == Native::mathMin || native == Native::mathMax) {
    remarks.advise("for any other count of numbers, write `{}([a, b, c])`", symbol.name);
  } else if (native == Native::print) {
    remarks.advise("put the values in one string: `print(\"{{a}} {{b}}\")`");
  }
  remarks.advise("it is `{}`", signatureOf(body.model(), symbol));
}

std::string_view describePattern(const TypePattern& pattern) {
  if (pattern.variable == 'O') return "a list of numbers, strings or enums";
  if (pattern.variable != 'N') return "a list";
  return pattern.shape == TypePattern::Shape::List ? "a list of numbers" : "a number";
}

/// One call of a native function.
class NativeCall {
 public:
  NativeCall(Body& body, uint32_t row, Site site)
      : body_(body),
        native_(static_cast<Native>(row)),
        signature_(nativeSignatureAt(row)),
        site_(site),
        bindings_(body.model()) {}

  const Node* check(const Node* receiver, const ast::ExprList& arguments) {
    if (receiver != nullptr) add(receiver);
    for (const ast::Expr* argument : arguments) add(checkValue(body_, *argument, nextHint()));
    for (size_t index = 0; index < values_.size(); ++index) {
      if (values_[index]->failed() || !convertValue(index)) return body_.error(site_.span);
    }
    checkPeculiarities(arguments);
    const TypeId result = bindings_.apply(signature_.result);
    if (info(native_).conduct == Conduct::Mutates) return mutate(result);
    return body_.operation(Opcode::CallNative, result, site_.span, std::move(values_),
                           {static_cast<uint32_t>(native_), result});
  }

 private:
  /// What the context's hint makes of a parameter: `Ship[] board = List::filled(9, null);`.
  TypeId hintedType(const TypePattern& parameter) const {
    if (parameter.variable != 'T' || signature_.result.variable != 'T') return kNoHint;
    TypeBindings hinted(body_.model());
    hinted.learn(signature_.result, site_.hint);
    return hinted.apply(parameter);
  }

  TypeId nextHint() const {
    const TypePattern& parameter = signature_.parameters[values_.size()];
    const TypeId known = parameter.variable == 'N' ? kNoHint : bindings_.apply(parameter);
    return known == kNoHint ? hintedType(parameter) : known;
  }

  void add(const Node* value) {
    const TypePattern& parameter = signature_.parameters[values_.size()];
    const TypeId hinted = parameter.shape == TypePattern::Shape::Plain ? hintedType(parameter) : kNoHint;
    const bool takesHint = hinted != kNoHint && converts(body_.model(), value->type, hinted);
    bindings_.learn(parameter, takesHint ? hinted : value->type);
    values_.push_back(value);
  }

  bool convertValue(size_t index) {
    const TypePattern& parameter = signature_.parameters[index];
    const Node*& value = values_[index];
    const TypeId wanted = bindings_.apply(parameter);
    if (wanted == kVoidType) {
      body_
          .report(Code::TypeMismatch, value->span, "`{}` needs {}, but this is {}", info(native_).name,
                  describePattern(parameter), typeOfValue(body_, *value))
          .advise("{}", parameter.variable == 'O' ? "sort by a key: `[x for x in items order by x.key]`"
                                                  : fmt::format("it takes `{}`", info(native_).parameters));
      return false;
    }
    // Any object may be looked for among objects of another type.
    const bool isSought = parameter.variable != 0 && info(native_).conduct == Conduct::Pure && index > 0 &&
                          objectOf(body_.model(), wanted) != nullptr && isSubtype(body_.model(), wanted, value->type);
    if (!isSought) value = convert(body_, value, wanted);
    return !value->failed();
  }

  void checkPeculiarities(const ast::ExprList& arguments) {
    Model& model = body_.model();
    if (native_ == Native::gameSkipPhase || native_ == Native::testPhase) {
      const auto* literal = arguments[0]->as<ast::StringLiteral>();
      const Span span = arguments[0]->span;
      if (literal != nullptr) requirePhase(model, {literal->value, {span.file, span.begin + 1, span.end - 1}});
    }
    if (native_ == Native::listCompact && objectOf(model, typeInfo(model, values_[0]->type).element) == nullptr) {
      body_
          .report(Code::TypeMismatch, site_.span, "`compact` drops nulls, which {} cannot hold",
                  typeOfValue(body_, *values_[0]))
          .advise("filter it instead: `[x for x in items if x != 0]`");
    }
  }

  const Node* mutate(TypeId result) {
    Target target = splitTarget(values_.front());
    if (target.root->is(Opcode::LoadAttribute)) {
      reportMutatedAttribute(body_, native_, values_, site_.span);
      return body_.error(site_.span);
    }
    if (!requireAssignableLocal(body_, *target.root)) return body_.error(site_.span);
    target.keys.insert(target.keys.end(), values_.begin() + 1, values_.end());
    return body_.operation(Opcode::CallMutator, result, site_.span, std::move(target.keys),
                           {static_cast<uint32_t>(native_), placeOf(body_, target)});
  }

  Body& body_;
  Native native_;
  const NativeSignature& signature_;
  Site site_;
  TypeBindings bindings_;
  NodeList values_;
};

}  // namespace

const Node* callNative(Body& body, const Symbol& native, const Node* receiver, const ast::ExprList& arguments,
                       Site site) {
  const std::optional<uint32_t> row = rowTaking(native, arguments.size() + (receiver == nullptr ? 0 : 1));
  if (row) return NativeCall(body, *row, site).check(receiver, arguments);
  reportNativeArity(body, native, receiver != nullptr, arguments.size(), site.span);
  return checkOrphans(body, arguments, site.span);
}

}  // namespace pbml::sema
