#pragma once

#include <httplib.h>

#include <atomic>
#include <chrono>
#include <string>

namespace pbml::web {

/// A client's socket, good for one request. cpp-httplib limits only the wait for each byte, so this limits the time
/// and the bytes of each part of the exchange as a whole.
class Connection : public httplib::Stream {
 public:
  explicit Connection(int socket);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  /// Its headers are read, and it may go on.
  void admit(size_t bodyBytes);
  /// Whether it holds a place that it has not earned, or no longer needs.
  bool isExpendable() const { return !admitted_ && !dropped_; }
  /// Ends any wait for the client. Any thread may call it.
  void drop();
  bool timedOut() const { return timedOut_; }
  /// Closing with bytes unread would reset the connection, and the client might lose the response.
  void linger();

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* bytes, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  // Nothing here depends on addresses, which a proxy would hide anyway.
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  int socket() const override { return socket_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool waitFor(int16_t event, Clock::time_point deadline);
  bool refill();

  int socket_;
  Clock::time_point deadline_;
  size_t allowance_;
  std::string received_;
  size_t taken_ = 0;
  bool timedOut_ = false;
  std::atomic<bool> admitted_ = false;
  std::atomic<bool> dropped_ = false;
};

}  // namespace pbml::web
