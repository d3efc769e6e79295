#include "modules/web/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace pbml::web {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxHeadBytes = size_t{32} << 10U;
constexpr size_t kReadBytes = size_t{16} << 10U;
constexpr auto kTimeForHead = 3s;
constexpr auto kTimeForBody = 30s;
constexpr auto kTimeForResponse = 60s;
constexpr auto kLongestSilence = 5s;
constexpr auto kTimeToLinger = 1s;

}  // namespace

Connection::Connection(int socket)
    : socket_(socket), deadline_(Clock::now() + kTimeForHead), allowance_(kMaxHeadBytes) {}

Connection::~Connection() { ::close(socket_); }

void Connection::admit(size_t bodyBytes) {
  admitted_ = true;
  deadline_ = Clock::now() + kTimeForBody;
  // Chunks take more room than what they carry.
  allowance_ = 2 * bodyBytes;
}

void Connection::drop() {
  dropped_ = true;
  ::shutdown(socket_, SHUT_RDWR);
}

void Connection::linger() {
  ::shutdown(socket_, SHUT_WR);
  admitted_ = false;
  deadline_ = Clock::now() + kTimeToLinger;
  while (refill()) {
  }
}

bool Connection::waitFor(int16_t event, Clock::time_point deadline) {
  deadline = std::min(deadline, Clock::now() + kLongestSilence);
  for (auto now = Clock::now(); now < deadline; now = Clock::now()) {
    pollfd wanted{socket_, event, 0};
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(deadline - now);
    if (::poll(&wanted, 1, static_cast<int>(wait.count())) > 0) return true;
  }
  timedOut_ = true;
  return false;
}

bool Connection::refill() {
  received_.resize(kReadBytes);
  const ssize_t count = waitFor(POLLIN, deadline_) ? ::recv(socket_, received_.data(), kReadBytes, MSG_DONTWAIT) : 0;
  received_.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  taken_ = 0;
  return count > 0;
}

ssize_t Connection::read(char* bytes, size_t size) {
  if (allowance_ == 0 || (taken_ == received_.size() && !refill())) return -1;
  const size_t count = received_.copy(bytes, std::min(size, allowance_), taken_);
  taken_ += count;
  allowance_ -= count;
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* bytes, size_t size) {
  const Clock::time_point deadline = Clock::now() + kTimeForResponse;
  for (size_t sent = 0; sent < size;) {
    if (!waitFor(POLLOUT, deadline)) return -1;
    const ssize_t count = ::send(socket_, bytes + sent, size - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno != EAGAIN) return -1;
    sent += static_cast<size_t>(std::max<ssize_t>(count, 0));
  }
  return static_cast<ssize_t>(size);
}

}  // namespace pbml::web
