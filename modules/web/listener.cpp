#include "modules/web/listener.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include "modules/web/protocol.hpp"

namespace pbml::web {
namespace {

constexpr size_t kMaxConnections = 512;

/// Gives each client a thread, so that a slow one holds up nobody. When there are too many, a newcomer takes the place
/// of the oldest that has shown no token.
class Listener : public Server {
 public:
  Listener(const ServerOptions& options, Site& site) : protocol_(options, site) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() override {
    if (!acceptor_.joinable()) return;
    stopping_ = true;
    ::shutdown(protocol_.listeningSocket(), SHUT_RDWR);
    acceptor_.join();
    std::unique_lock lock(mutex_);
    for (Connection& connection : connections_) {
      if (connection.isExpendable()) connection.drop();
    }
    closed_.wait(lock, [&] { return connections_.empty(); });
  }

  bool start(const ServerOptions& options) {
    port_ = protocol_.bind(options.address, options.port);
    if (port_ >= 0) acceptor_ = std::thread(&Listener::acceptClients, this);
    return port_ >= 0;
  }

  int port() const override { return port_; }

 private:
  void acceptClients() {
    while (!stopping_) {
      makeRoom();
      const int socket = ::accept4(protocol_.listeningSocket(), nullptr, nullptr, SOCK_CLOEXEC);
      if (socket >= 0) {
        welcome(socket);
      } else {
        // Perhaps no descriptor is left, until a connection closes.
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
    }
  }

  void makeRoom() {
    std::unique_lock lock(mutex_);
    while (connections_.size() >= kMaxConnections && !stopping_) {
      const auto oldest = std::ranges::find_if(connections_, &Connection::isExpendable);
      if (oldest != connections_.end()) oldest->drop();
      closed_.wait_for(lock, std::chrono::milliseconds(100));
    }
  }

  void welcome(int socket) {
    const std::lock_guard lock(mutex_);
    const auto connection = connections_.emplace(connections_.end(), socket);
    try {
      std::thread(&Listener::attend, this, connection).detach();
    } catch (const std::system_error&) {
      connections_.erase(connection);
    }
  }

  void attend(std::list<Connection>::iterator connection) {
    try {
      protocol_.exchange(*connection);
      connection->linger();
    } catch (const std::exception&) {
      connection->drop();
    }
    const std::lock_guard lock(mutex_);
    connections_.erase(connection);
    closed_.notify_all();
  }

  Protocol protocol_;
  int port_ = -1;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::condition_variable closed_;
  /// Oldest first.
  std::list<Connection> connections_;
  std::thread acceptor_;
};

}  // namespace

std::unique_ptr<Server> startListener(const ServerOptions& options, Site& site, std::string& failure) {
  auto listener = std::make_unique<Listener>(options, site);
  errno = 0;
  if (listener->start(options)) return listener;
  failure = errno == 0 ? "there is no such address" : std::generic_category().message(errno);
  return nullptr;
}

}  // namespace pbml::web
