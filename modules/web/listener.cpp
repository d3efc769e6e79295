#include "modules/web/listener.hpp"

#include <fcntl.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "modules/web/connection.hpp"

namespace pbml::web {
namespace {

using boost::asio::ip::tcp;

constexpr size_t kMaxConnections = 512;
constexpr std::chrono::milliseconds kPauseWhenFull(10);

/// A program that the host starts must not inherit a socket, and so keep it open.
void keepFromChildren(int socket) { ::fcntl(socket, F_SETFD, FD_CLOEXEC); }

/// Serves every client on one thread, which waits for none of them in particular. When there are too many, a newcomer
/// takes the place of the oldest that has shown no token.
class Listener : public Server {
 public:
  Listener(ServerOptions options, Site& site) : options_(std::move(options)), site_(site) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() override {
    if (!thread_.joinable()) return;
    boost::asio::post(context_, [this] { stop(); });
    thread_.join();
  }

  /// Returns why it cannot listen, or nothing.
  std::optional<std::string> start() {
    boost::system::error_code error;
    const auto addresses = tcp::resolver(context_).resolve(options_.address, std::to_string(options_.port),
                                                           tcp::resolver::numeric_service, error);
    if (addresses.empty()) return "there is no such address";
    for (const auto& address : addresses) {
      error = listenAt(address.endpoint());
      if (!error) break;
    }
    if (error) return error.message();
    awaitClient();
    thread_ = std::thread(&Listener::run, this);
    return std::nullopt;
  }

  int port() const override { return port_; }

 private:
  boost::system::error_code listenAt(const tcp::endpoint& endpoint) {
    try {
      acceptor_ = tcp::acceptor(context_, endpoint, /*reuse_addr=*/true);
      acceptor_.non_blocking(true);
      keepFromChildren(acceptor_.native_handle());
      port_ = acceptor_.local_endpoint().port();
      return {};
    } catch (const boost::system::system_error& failure) {
      return failure.code();
    }
  }

  void run() {
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception&) {
        // Memory ran out for one client. The others go on.
        continue;
      }
    }
  }

  void awaitClient() {
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](boost::system::error_code) { acceptClient(); });
  }

  void acceptClient() {
    if (!acceptor_.is_open()) return;
    tcp::socket socket(context_);
    boost::system::error_code error = boost::asio::error::no_descriptors;
    if (makeRoom()) acceptor_.accept(socket, error);
    if (error && error != boost::asio::error::would_block) {
      // The client stays in the system's queue until a connection closes.
      pause_.expires_after(kPauseWhenFull);
      return pause_.async_wait([this](boost::system::error_code) { acceptClient(); });
    }
    awaitClient();
    if (error) return;
    keepFromChildren(socket.native_handle());
    socket.set_option(tcp::no_delay(true), error);
    const auto connection = std::make_shared<Connection>(context_, std::move(socket), options_, site_);
    connections_.push_back(connection);
    connection->start();
  }

  bool makeRoom() {
    std::erase_if(connections_, [](const auto& known) { return known.expired() || !known.lock()->isOpen(); });
    if (connections_.size() < kMaxConnections) return true;
    const auto oldest =
        std::ranges::find_if(connections_, [](const auto& known) { return known.lock()->isExpendable(); });
    if (oldest == connections_.end()) return false;
    oldest->lock()->close();
    return true;
  }

  /// The thread ends when the requests that were admitted have had their responses.
  void stop() {
    acceptor_.close();
    for (const auto& known : connections_) {
      const std::shared_ptr<Connection> connection = known.lock();
      if (connection && connection->isExpendable()) connection->close();
    }
  }

  ServerOptions options_;
  Site& site_;
  boost::asio::io_context context_;
  tcp::acceptor acceptor_{context_};
  boost::asio::steady_timer pause_{context_};
  int port_ = 0;
  /// Oldest first.
  std::vector<std::weak_ptr<Connection>> connections_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Server> startListener(const ServerOptions& options, Site& site, std::string& failure) {
  auto listener = std::make_unique<Listener>(options, site);
  const std::optional<std::string> cause = listener->start();
  if (!cause) return listener;
  failure = *cause;
  return nullptr;
}

}  // namespace pbml::web
