#pragma once

#include "modules/web/connection.hpp"
#include "modules/web/interface.hpp"

namespace pbml::web {

/// Has cpp-httplib read requests and write responses for a site.
class Protocol : private httplib::Server {
 public:
  Protocol(const ServerOptions& options, Site& site);
  ~Protocol() override;

  /// Returns the port, or -1 with `errno` set where the system refused.
  int bind(const std::string& address, int port);
  int listeningSocket() const { return svr_sock_; }
  /// Any number of threads may be in here, each with a connection of its own.
  void exchange(Connection& connection);

 private:
  std::optional<Response> screen(const httplib::Request& request) const;
  Response answer(const httplib::Request& request, const httplib::ContentReader& readBody) const;

  Site& site_;
  size_t maxBodyBytes_;
};

}  // namespace pbml::web
