#include "cli/common/application.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>

#include "cli/common/command_line.hpp"
#include "cli/common/console.hpp"
#include "core/io/file.hpp"
#include "core/program/bytecode_file.hpp"

namespace pbml::cli {
namespace {

/// The compiler recurses over source nested to its limit. Linux leaves 128 MiB free below the main stack, so that it
/// can be raised this far after the program has started.
void raiseStackLimit() {
  constexpr rlim_t kStackBytes = rlim_t{100} << 20U;
  rlimit limit{};
  if (::getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= kStackBytes) return;
  limit.rlim_cur = std::min(kStackBytes, limit.rlim_max);
  ::setrlimit(RLIMIT_STACK, &limit);
}

/// By default glibc gives each freed megabyte back to the system at once, and must fault it in again for the next list.
void keepFreedMemory() {
#ifdef __GLIBC__
  constexpr int kMebibyte = 1 << 20;
  ::mallopt(M_MMAP_THRESHOLD, 4 * kMebibyte);
  ::mallopt(M_TRIM_THRESHOLD, 32 * kMebibyte);
#endif
}

ExitStatus failWith(const Application& application, ExitStatus status, std::string_view message) {
  writeMessage(fmt::format("{}: error: {}\n", application.name, message));
  return status;
}

ExitStatus runGuarded(const Application& application, const std::vector<std::string>& arguments) {
  try {
    Command* command = parseCommandLine(application, arguments);
    const ExitStatus status = command == nullptr ? ExitStatus::Done : command->run();
    flushOutput();
    return status;
  } catch (const CommandError& error) {
    return failWith(application, error.status(), error.what());
  } catch (const BytecodeError& error) {
    return failWith(application, ExitStatus::BadInput, error.what());
  } catch (const FileError& error) {
    return failWith(application, ExitStatus::BadUsage, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return failWith(application, ExitStatus::BadUsage, FileError("use", error.path1(), error.code()).what());
  } catch (const std::bad_alloc&) {
    return failWith(application, ExitStatus::RuntimeError, "out of memory");
  } catch (const std::exception& error) {
    return failWith(application, ExitStatus::InternalError, fmt::format("internal error: {}", error.what()));
  }
}

}  // namespace

Application::Application(std::string programName, std::string programSummary,
                         const std::vector<CommandFactory>& factories)
    : name(std::move(programName)), summary(std::move(programSummary)) {
  for (const CommandFactory factory : factories) commands.push_back(factory());
}

int runApplication(const Application& application, int argc, const char* const* argv) {
  raiseStackLimit();
  keepFreedMemory();
  // A write past the file size limit then fails with an error, instead of killing the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const auto status = static_cast<int>(runGuarded(application, {argv + std::min(argc, 1), argv + argc}));
#ifndef PBML_WORKS_AT_EXIT
  // Taking the parser's tables apart would add a tenth to a short command's time.
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(status);
#endif
  return status;
}

}  // namespace pbml::cli
