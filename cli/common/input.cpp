#include "cli/common/input.hpp"

#include <poll.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>

namespace pbml::cli {

bool inputIsWaiting(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return ::poll(&input, 1, milliseconds) > 0;
}

std::optional<std::string> readSomeInput() {
  std::string bytes(size_t{1} << 16U, '\0');
  inputIsWaiting(-1);
  const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) return std::nullopt;
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  return bytes;
}

}  // namespace pbml::cli
