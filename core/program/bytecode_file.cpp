#include "core/program/bytecode_file.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <concepts>
#include <type_traits>
#include <utility>

#include <fmt/format.h>
#include "core/io/file.hpp"
#include "core/library/hooks.hpp"
#include "core/library/natives.hpp"
#include "core/program/verify.hpp"
#include "core/text/terminal_text.hpp"
#include "core/text/unicode.hpp"
#include "core/version.hpp"

namespace pbml {
namespace {

// A file is a line that names its release, a line with the checksum of the rest, and then the program.
// Every number in that is a base-128 varint, and every string or list begins with its size.
constexpr std::string_view kBytecodeMagic = "PbML bytecode ";
constexpr size_t kMaxBytecodeBytes = size_t{1} << 30U;
constexpr unsigned kVarintBits = 7;
constexpr uint64_t kVarintMore = 1U << kVarintBits;

// Binding all of a record's members by position means that one which is added cannot be forgotten: it will not compile.
#define PBML_RECORD(Record, ...)                            \
  template <typename Archive, typename Value>               \
  requires std::same_as<std::remove_const_t<Value>, Record> \
  void transferRecord(Archive& archive, Value& record) {    \
    auto& [__VA_ARGS__] = record;                           \
    archive(__VA_ARGS__);                                   \
  }

using FieldValuePair = std::pair<FieldId, ConstantId>;

PBML_RECORD(Span, file, begin, end)
PBML_RECORD(FieldValuePair, field, value)
PBML_RECORD(Type, kind, declaration, element, key)
PBML_RECORD(Enum, name, values, formerNames, doc)
PBML_RECORD(StructField, name, formerName, type, initial)
PBML_RECORD(Struct, name, fields, zero)
PBML_RECORD(ObjectType, name, classes)
PBML_RECORD(Instruction, opcode, first, second, span)
PBML_RECORD(LocalName, name, scope)
PBML_RECORD(Function, name, span, hasSelf, parameterCount, locals, localNames, result, code)
PBML_RECORD(MemberRef, receiver, name, type, parameterCount)
PBML_RECORD(Place, root, path)
PBML_RECORD(Construction, type, fields)
PBML_RECORD(Range, kind, type, implied)
PBML_RECORD(EffectQuery, stat, ranges)
PBML_RECORD(Field, name, formerName, type, kind, initial, visibility, visibleWhen, span, doc, remembered, unlisted)
PBML_RECORD(State, field, outer, initial, condition)
PBML_RECORD(Block, function, state)
PBML_RECORD(Override, state, function)
PBML_RECORD(Method, name, function, overrides, shown, doc, hook, visibleWhen, remembered, unlisted, isView)
PBML_RECORD(Handler, method, step, state)
PBML_RECORD(Listener, event, function, state, instead, survives, condition)
PBML_RECORD(Parameter, name, type, lowest, highest, fallback, domain, domainEnd, leastCount, mostCount)
PBML_RECORD(Command, name, function, parameters, step, state, preview, doc, guard, guardReason, restricted, foreseeable,
            filled, event, formerName)
PBML_RECORD(Effect, stat, op, negated, range, toField, amount, condition, key, items, survivingItems, layer,
            conditionSpan, survives, wording, state, span)
PBML_RECORD(Device, field, type, values)
PBML_RECORD(Class, name, formerName, doc, span, fields, states, devices, methods, handlers, listeners, commands,
            questions, effects, enters, exits, views, mask, classShownWhen, numberField)
PBML_RECORD(Constant, type, bits, text, initializer)
PBML_RECORD(Event, name, parameters, isQuestion)
PBML_RECORD(Step, name, phase, priority, span)
PBML_RECORD(Phase, name, firstStep, endStep)
PBML_RECORD(Test, name, function, players, options)
PBML_RECORD(Option, name, constant, lowest, highest)
PBML_RECORD(UpgradeBlock, title, function)
PBML_RECORD(Mask, types, shape)
PBML_RECORD(SourceSet, displayRoot, files)
PBML_RECORD(Program, sources, types, enums, structs, objectTypes, classes, events, phases, steps, tests, options,
            upgrades, masks, functions, constants, members, places, constructions, ranges, effectQueries)

#undef PBML_RECORD

template <typename Value>
concept StoredAsNumber = std::is_integral_v<Value> || std::is_enum_v<Value>;

[[noreturn]] void refuseDamagedBytecode() { throw BytecodeError("is damaged: build it again with `pbmlc build`"); }

class ProgramWriter {
 public:
  template <typename... Values>
  void operator()(const Values&... values) {
    (write(values), ...);
  }
  const std::string& bytes() const { return bytes_; }

 private:
  template <StoredAsNumber Value>
  void write(const Value& value) {
    auto rest = static_cast<uint64_t>(value);
    for (; rest >= kVarintMore; rest >>= kVarintBits) bytes_ += static_cast<char>(rest | kVarintMore);
    bytes_ += static_cast<char>(rest);
  }
  void write(const std::string& text) {
    write(text.size());
    bytes_ += text;
  }
  void write(const std::shared_ptr<const SourceFile>& file) { (*this)(file->path(), file->text()); }
  template <typename Item>
  void write(const std::vector<Item>& items) {
    write(items.size());
    for (const Item& item : items) write(item);
  }
  template <typename Record>
  void write(const Record& record) {
    transferRecord(*this, record);
  }

  std::string bytes_;
};

class ProgramReader {
 public:
  explicit ProgramReader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) refuseDamagedBytecode();
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }
  uint64_t number() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += kVarintBits) {
      const auto byte = static_cast<uint8_t>(take(1).front());
      value |= (byte & (kVarintMore - 1)) << shift;
      if (byte < kVarintMore) return value;
    }
    refuseDamagedBytecode();
  }

  template <StoredAsNumber Value>
  void read(Value& value) {
    value = static_cast<Value>(number());
  }
  void read(std::string& text) { text = take(number()); }
  void read(std::shared_ptr<const SourceFile>& file) {
    std::string path;
    std::string text;
    (*this)(path, text);
    file = std::make_shared<SourceFile>(std::move(path), std::move(text));
  }
  template <typename Item>
  void read(std::vector<Item>& items) {
    for (uint64_t count = number(); count > 0; --count) read(items.emplace_back());
  }
  template <typename Record>
  void read(Record& record) {
    transferRecord(*this, record);
  }

  std::string_view rest_;
};

std::string checksumOf(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

/// The version, and a digest of the tables that code indexes, which tells apart builds between two releases.
std::string bytecodeRelease() {
  std::string tables;
  for (const OpcodeInfo& opcode : kOpcodes) tables.append(opcode.name) += ' ';
  for (const NativeInfo& native : kNatives) tables.append(native.name).append(native.parameters) += ' ';
  for (const HookInfo& hook : kHooks) tables.append(hook.name) += ' ';
  return fmt::format("{}+{}", kVersion, checksumOf(tables).substr(0, 8));
}

std::string_view takeHeaderLine(std::string_view& bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string_view::npos) refuseDamagedBytecode();
  return std::exchange(bytes, bytes.substr(end + 1)).substr(0, end);
}

}  // namespace

std::string encodeProgram(const Program& program) {
  ProgramWriter writer;
  writer(program);
  return fmt::format("{}{}\n{}\n{}", kBytecodeMagic, bytecodeRelease(), checksumOf(writer.bytes()), writer.bytes());
}

Program decodeProgram(std::string_view bytes) {
  if (!bytes.starts_with(kBytecodeMagic))
    throw BytecodeError("is damaged or is not PbML bytecode: make it with `pbmlc build`");
  const std::string_view release = takeHeaderLine(bytes).substr(kBytecodeMagic.size());
  if (release.ends_with('\r')) refuseDamagedBytecode();
  if (release != bytecodeRelease()) {
    throw BytecodeError(fmt::format("was built by release {}, and this is {}: build it again with `pbmlc build`",
                                    abbreviate(escapeForTerminal(release), 32), bytecodeRelease()));
  }
  const std::string_view checksum = takeHeaderLine(bytes);
  if (checksum != checksumOf(bytes)) refuseDamagedBytecode();
  Program program;
  ProgramReader reader(bytes);
  reader(program);
  if (const std::optional<std::string> flaw = verifyCode(program)) {
    throw BytecodeError(fmt::format("is damaged ({}): build it again with `pbmlc build`", escapeForTerminal(*flaw)));
  }
  return program;
}

bool isBytecodePath(const std::filesystem::path& path) {
  return foldCase(path.extension().string()) == ".pbc" && !std::filesystem::is_directory(path);
}

Program readBytecodeFile(const std::filesystem::path& path) {
  try {
    return decodeProgram(readFile(path, kMaxBytecodeBytes));
  } catch (const BytecodeError& error) {
    throw BytecodeError(fmt::format("{} {}", path.string(), error.what()));
  }
}

}  // namespace pbml
