#include "vm/native/compile.hpp"
#include "vm/native/x86/emitter.hpp"

namespace pbml::vm::native {
namespace {

class FailureNoter : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error error, [[maybe_unused]] const char* message,
                   asmjit::BaseEmitter* /*origin*/) override {
    PBML_ASSERT(error == asmjit::kErrorOutOfMemory, message);
    static_cast<void>(error);
    hasFailed = true;
  }

  bool hasFailed = false;
};

}  // namespace

std::optional<ExecutableMemory> compile(const Job& job, const Machine& machine, OpCopies& copies) {
  // The deepest nesting of calls must fit a thread's stack, with the ops that they run.
  constexpr size_t kLargestNativeFrame = kThreadStackBytes / kMaxCallDepth - 300;
  FailureNoter errors;
  asmjit::CodeHolder code;
  code.init(asmjit::Environment::host());
  code.setErrorHandler(&errors);
  x86::Compiler compiler(&code);
  const asmjit::FuncNode* const function = Emitter(compiler, machine, copies).emit(job);
  if (function == nullptr || errors.hasFailed || compiler.finalize() != asmjit::kErrorOk) return std::nullopt;
  // A handler's loop is never called from within another routine.
  if (job.kind != Job::Kind::Handler && function->frame().finalStackSize() > kLargestNativeFrame) return std::nullopt;
  if (code.flatten() != asmjit::kErrorOk || code.resolveUnresolvedLinks() != asmjit::kErrorOk) return std::nullopt;
  const size_t size = code.codeSize();
  return ExecutableMemory::make(size, [&](void* start) {
    return code.relocateToBase(reinterpret_cast<uintptr_t>(start)) == asmjit::kErrorOk &&
           code.copyFlattenedData(start, size) == asmjit::kErrorOk;
  });
}

}  // namespace pbml::vm::native
