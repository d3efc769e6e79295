#pragma once

#include <array>
#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "modules/web/interface.hpp"
#include "modules/web/request_reader.hpp"

namespace pbml::web {

/// A client's socket, good for one request. Each stage of the exchange has a deadline as a whole, since a limit on
/// silence alone would let a client hold its place by sending a byte now and then.
///
/// It is used only on the server's thread, and lives as long as an operation or a `Reply` refers to it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(boost::asio::io_context& context, boost::asio::ip::tcp::socket socket, const ServerOptions& options,
             Site& site);

  void start();
  void close();
  bool isOpen() const { return socket_.is_open(); }
  /// Whether it holds a place that it has not earned, or no longer needs.
  bool isExpendable() const { return !admitted_ || stage_ == Stage::Lingering; }

 private:
  class LateReply;
  using Clock = std::chrono::steady_clock;
  enum class Stage : uint8_t { Head, Body, Waiting, Sending, Lingering };

  void enter(Stage stage, Clock::duration allowedTime);
  void watchClock();
  void onTimeOut();
  void receive();
  void onReceived(std::string_view bytes);
  void onEndOfInput();
  void screen();
  void askSite();
  void refuse(int status);
  void respond(const Response& response);
  void send();

  boost::asio::io_context& context_;
  boost::asio::ip::tcp::socket socket_;
  boost::asio::steady_timer timer_;
  const ServerOptions& options_;
  Site& site_;
  RequestReader reader_;
  Stage stage_ = Stage::Head;
  Clock::time_point deadline_;
  /// The site has seen the head, and lets the request go on.
  bool admitted_ = false;
  /// A `Reply` reads this from any thread.
  std::atomic<bool> inputEnded_ = false;
  std::array<char, size_t{16} << 10U> input_ = {};
  std::string output_;
  size_t sent_ = 0;
};

}  // namespace pbml::web
