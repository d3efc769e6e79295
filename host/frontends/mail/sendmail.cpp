#include "host/frontends/mail/sendmail.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "core/io/descriptor.hpp"

namespace pbml::mail {

namespace {

/// Gives 0, or the number of the error.
int startWithInput(std::string program, const Descriptor& input, pid_t& child) {
  std::string readsRecipients = "-t";
  std::string ignoresDots = "-oi";
  const std::array<char*, 4> arguments = {program.data(), readsRecipients.data(), ignoresDots.data(), nullptr};
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
  const int error = ::posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

void sendMail(std::string_view message, const std::optional<std::string>& program) {
  // With a pipe, a kill of this program would leave the other with half a message, which it would send.
  const Descriptor input(::memfd_create("mail", MFD_CLOEXEC));
  input.write(message, "the message");
  ::lseek(input.number(), 0, SEEK_SET);

  const std::string name = program.value_or("sendmail");
  pid_t child = 0;
  int error = startWithInput(name, input, child);
  if (error == ENOENT && !program) error = startWithInput("/usr/sbin/sendmail", input, child);
  if (error != 0) throw SendFailure(fmt::format("cannot run {}: {}", name, std::generic_category().message(error)));
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw SendFailure(fmt::format("cannot tell how {} ended", name));
  }
  if (WIFSIGNALED(status)) throw SendFailure(fmt::format("{} was killed by signal {}", name, WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) throw SendFailure(fmt::format("{} ended with status {}", name, WEXITSTATUS(status)));
}

}  // namespace pbml::mail
