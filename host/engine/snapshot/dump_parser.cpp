#include "host/engine/snapshot/dump_parser.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text/terminal_text.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "vm/value/compare.hpp"

namespace pbml::snapshot {
namespace {

/// Builds a document from the parser's events. The library's own builder would let a repeated key silently win.
class DumpBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  using Json = nlohmann::json;

  DumpBuilder(Json& document, const JsonVisitor& visitObject) : slot_(&document), visitObject_(visitObject) {}

  bool null() override { return addScalar(nullptr); }
  bool boolean(bool value) override { return addScalar(value); }
  bool number_integer(number_integer_t value) override { return addScalar(value); }
  bool number_unsigned(number_unsigned_t value) override { return addScalar(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return addScalar(value); }
  bool string(string_t& value) override { return addScalar(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Json::object()); }
  bool start_array(size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.size() == 1) part_ = name;
    if (open_.back()->contains(name)) throw BadState(fmt::format("{}: `{}` is given twice", place(), name));
    slot_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
    constexpr size_t kShownCharacters = 200;
    const std::string_view message = error.what();
    const std::string cause = abbreviate(escapeForTerminal(message.substr(message.find("] ") + 2)), kShownCharacters);
    throw BadState(cause.starts_with("parse error") ? cause : fmt::format("at byte {}: {}", position, cause));
  }

 private:
  /// A map takes two levels of JSON, and an attribute stands four deep.
  static constexpr size_t kMaxNesting = 2 * vm::kMaxValueDepth + 8;

  Json& add(Json value) {
    const bool inList = !open_.empty() && open_.back()->is_array();
    return inList ? open_.back()->emplace_back(std::move(value)) : (*slot_ = std::move(value));
  }

  bool addScalar(Json value) {
    add(std::move(value));
    return finishValue();
  }

  bool open(Json container) {
    if (open_.size() == kMaxNesting) throw BadState(place() + ": values are nested too deeply");
    open_.push_back(&add(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return finishValue();
  }

  bool finishValue() {
    if (open_.size() != 2 || part_ != "objects" || !open_.back()->is_array()) return true;
    const Json& object = open_.back()->back();
    const bool hasId = object.is_object() && object.contains("id") && object["id"].is_number_integer();
    visitObject_(JsonView(object, hasId ? "#" + object["id"].dump() : place()));
    open_.back()->clear();
    ++objectCount_;
    return true;
  }

  std::string place() const { return part_ == "objects" ? fmt::format("objects[{}]", objectCount_) : part_; }

  Json* slot_;
  const JsonVisitor& visitObject_;
  std::vector<Json*> open_;
  std::string part_ = "the dump";
  size_t objectCount_ = 0;
};

}  // namespace

void parseDump(std::string_view text, const JsonVisitor& visitObject, const JsonVisitor& visitRest) {
  nlohmann::json document;
  DumpBuilder builder(document, visitObject);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, /*ignore_comments=*/true);
  visitRest(JsonView(document, ""));
}

}  // namespace pbml::snapshot
