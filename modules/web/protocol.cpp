#include "modules/web/protocol.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <charconv>

namespace pbml::web {
namespace {

/// cpp-httplib tells its handlers nothing of the stream.
thread_local Connection* currentConnection = nullptr;

Request headOf(const httplib::Request& request) {
  return {request.method == "HEAD" ? "GET" : request.method,
          request.path,
          {request.params.begin(), request.params.end()},
          request.get_header_value("Authorization")};
}

void fill(httplib::Response& out, Response response) {
  out.status = response.status;
  out.body = std::move(response.body);
  out.set_header("Content-Type", response.contentType);
  if (out.status == 401) out.set_header("WWW-Authenticate", "Bearer");
}

/// Ranges, forms and compression would let a small request cause a lot of work.
void ignoreExtras(httplib::Request& request) {
  request.ranges.clear();
  for (const char* name : {"Range", "Accept-Encoding", "Content-Type"}) request.headers.erase(name);
}

}  // namespace

Protocol::Protocol(const ServerOptions& options, Site& site) : site_(site), maxBodyBytes_(options.maxBodyBytes) {
  set_default_headers({options.headers.begin(), options.headers.end()});
  set_tcp_nodelay(true);
  // The default would let a second server take half the port's clients.
  set_socket_options([](int socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& out) {
    std::optional<Response> response = screen(request);
    if (!response) currentConnection->admit(maxBodyBytes_);
    if (!response && request.method == "POST") return HandlerResponse::Unhandled;
    fill(out, response ? std::move(*response) : site_.answer(headOf(request)));
    return HandlerResponse::Handled;
  });
  Post(".*", [this](const httplib::Request& request, httplib::Response& out, const httplib::ContentReader& readBody) {
    fill(out, answer(request, readBody));
  });
  set_exception_handler(
      [](const httplib::Request&, httplib::Response& out, const std::exception_ptr&) { out.status = 500; });
  set_error_handler([this](const httplib::Request&, httplib::Response& out) {
    if (out.body.empty()) fill(out, site_.refusal(currentConnection->timedOut() ? 408 : out.status));
  });
}

Protocol::~Protocol() {
  if (svr_sock_ != INVALID_SOCKET) ::close(svr_sock_);
}

int Protocol::bind(const std::string& address, int port) {
  if (port == 0) {
    port = bind_to_any_port(address);
  } else if (!bind_to_port(address, port)) {
    port = -1;
  }
  // The library's queue holds five clients.
  return port < 0 || ::listen(svr_sock_, SOMAXCONN) != 0 ? -1 : port;
}

void Protocol::exchange(Connection& connection) {
  currentConnection = &connection;
  bool closed = false;
  process_request(connection, true, closed, ignoreExtras);
}

std::optional<Response> Protocol::screen(const httplib::Request& request) const {
  if (std::optional<Response> response = site_.screen(headOf(request))) return response;
  if (request.method != "POST") return std::nullopt;
  if (request.has_header("Content-Encoding")) return site_.refusal(415);
  if (request.get_header_value("Transfer-Encoding") == "chunked") return std::nullopt;
  const std::string length = request.get_header_value("Content-Length");
  if (length.empty() || length.find_first_not_of("0123456789") != std::string::npos) return site_.refusal(411);
  size_t bytes = SIZE_MAX;
  std::from_chars(length.data(), length.data() + length.size(), bytes);
  return bytes > maxBodyBytes_ ? std::optional(site_.refusal(413)) : std::nullopt;
}

Response Protocol::answer(const httplib::Request& request, const httplib::ContentReader& readBody) const {
  Request whole = headOf(request);
  const bool complete = readBody([&](const char* bytes, size_t size) {
    whole.body.append(bytes, size);
    return whole.body.size() <= maxBodyBytes_;
  });
  if (whole.body.size() > maxBodyBytes_) return site_.refusal(413);
  if (!complete) return site_.refusal(currentConnection->timedOut() ? 408 : 400);
  return site_.answer(whole);
}

}  // namespace pbml::web
