#include "modules/web/connection.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/http/status.hpp>
#include <exception>
#include <utility>

namespace pbml::web {
namespace {

using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto kTimeForHead = 3s;
constexpr auto kTimeForBody = 30s;
constexpr auto kTimeForResponse = 60s;
constexpr auto kLongestSilence = 5s;
constexpr auto kTimeToLinger = 1s;

std::string responseHead(const Response& response, const ServerOptions& options) {
  namespace http = boost::beast::http;
  const std::string reason(http::obsolete_reason(http::int_to_status(static_cast<unsigned>(response.status))));
  std::string head = "HTTP/1.1 " + std::to_string(response.status) + ' ' + reason + "\r\n";
  const auto add = [&](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  add("Connection", "close");
  if (response.status != 204) {
    add("Content-Length", std::to_string(response.body.size()));
    add("Content-Type", response.contentType);
  }
  if (response.status == 401) add("WWW-Authenticate", "Bearer");
  for (const auto& [name, value] : options.headers) add(name, value);
  return head + "\r\n";
}

}  // namespace

/// Carries a response from the site's thread to the server's, and keeps the server's thread alive until then.
class Connection::LateReply : public Reply {
 public:
  explicit LateReply(std::shared_ptr<Connection> connection)
      : work_(connection->context_.get_executor()), connection_(std::move(connection)) {}
  LateReply(const LateReply&) = delete;
  LateReply& operator=(const LateReply&) = delete;
  ~LateReply() override { handOver(std::nullopt); }

  void send(Response response) override { handOver(std::move(response)); }
  bool isAwaited() const override { return connection_ && !connection_->inputEnded_; }

 private:
  void handOver(std::optional<Response> response) {
    if (!connection_) return;
    boost::asio::post(work_.get_executor(), [connection = std::move(connection_), late = std::move(response)] {
      if (connection->stage_ == Stage::Waiting) connection->respond(late ? *late : connection->site_.refusal(503));
    });
    work_.reset();
  }

  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work_;
  /// Null once the response is on its way.
  std::shared_ptr<Connection> connection_;
};

Connection::Connection(boost::asio::io_context& context, boost::asio::ip::tcp::socket socket,
                       const ServerOptions& options, Site& site)
    : context_(context),
      socket_(std::move(socket)),
      timer_(context),
      options_(options),
      site_(site),
      reader_(options.maxBodyBytes) {}

void Connection::start() {
  enter(Stage::Head, kTimeForHead);
  receive();
}

void Connection::close() {
  error_code ignored;
  socket_.close(ignored);
  timer_.cancel();
}

void Connection::enter(Stage stage, Clock::duration allowedTime) {
  stage_ = stage;
  deadline_ = Clock::now() + allowedTime;
  watchClock();
}

/// Called at each sign of life from the client.
void Connection::watchClock() {
  if (!isOpen()) return;
  timer_.expires_at(std::min(deadline_, Clock::now() + kLongestSilence));
  timer_.async_wait([self = shared_from_this()](error_code cancelled) {
    // A wait that has already ended cannot be cancelled, so the timer may have been set anew since.
    if (!cancelled && self->timer_.expiry() <= Clock::now()) self->onTimeOut();
  });
}

void Connection::onTimeOut() {
  if (stage_ == Stage::Waiting) return;
  if (stage_ <= Stage::Body && reader_.hasBytes()) return refuse(408);
  close();
}

/// Reading goes on at every stage. After the request, it only notices that the client has left.
void Connection::receive() {
  socket_.async_read_some(boost::asio::buffer(input_), [self = shared_from_this()](error_code error, size_t count) {
    if (error || !self->isOpen()) return self->onEndOfInput();
    try {
      self->onReceived({self->input_.data(), count});
    } catch (const std::exception&) {
      self->refuse(500);
    }
    self->receive();
  });
}

void Connection::onReceived(std::string_view bytes) {
  if (stage_ > Stage::Body) return;
  if (!reader_.feed(bytes)) return watchClock();
  if (reader_.refusal()) return refuse(*reader_.refusal());
  if (stage_ == Stage::Head) return screen();
  askSite();
}

void Connection::onEndOfInput() {
  inputEnded_ = true;
  // A client that has closed only its own direction still gets its response.
  if (stage_ == Stage::Waiting || stage_ == Stage::Sending) return;
  if (stage_ <= Stage::Body && reader_.hasBytes() && isOpen()) return refuse(400);
  close();
}

void Connection::screen() {
  const Request head = reader_.head();
  if (const std::optional<Response> response = site_.screen(head)) return respond(*response);
  admitted_ = true;
  if (head.method != "POST") return askSite();
  enter(Stage::Body, kTimeForBody);
  reader_.expectBody();
  onReceived({});
  if (stage_ == Stage::Body && reader_.wantsPrompt()) {
    // Nothing has been sent yet, so these few bytes fit the socket's buffer.
    error_code ignored;
    socket_.write_some(boost::asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), ignored);
  }
}

void Connection::askSite() {
  stage_ = Stage::Waiting;
  timer_.cancel();
  Request request = reader_.head();
  request.body = reader_.takeBody();
  site_.answer(std::move(request), std::make_unique<LateReply>(shared_from_this()));
}

void Connection::refuse(int status) { respond(site_.refusal(status)); }

void Connection::respond(const Response& response) {
  output_ = responseHead(response, options_);
  if (!reader_.wantsHeadOnly()) output_ += response.body;
  enter(Stage::Sending, kTimeForResponse);
  send();
}

void Connection::send() {
  if (sent_ == output_.size()) {
    if (inputEnded_) return close();
    // Closing with bytes unread would reset the connection, and the client might lose the response.
    error_code ignored;
    socket_.shutdown(boost::asio::socket_base::shutdown_send, ignored);
    return enter(Stage::Lingering, kTimeToLinger);
  }
  socket_.async_write_some(boost::asio::buffer(output_) + sent_,
                           [self = shared_from_this()](error_code error, size_t count) {
                             if (error) return self->close();
                             self->sent_ += count;
                             self->watchClock();
                             self->send();
                           });
}

}  // namespace pbml::web
