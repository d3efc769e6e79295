#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <iterator>
#include <mutex>
#include <thread>
#include <utility>

#include "host/frontends/modules/load.hpp"
#include "modules/web/interface.hpp"

namespace pbml::web {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class Client {
 public:
  Client(int port, std::string_view text) : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in address{AF_INET, htons(static_cast<uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    send(text);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { ::close(socket_); }

  void send(std::string_view text) const { EXPECT_EQ(::send(socket_, text.data(), text.size(), 0), std::ssize(text)); }
  void endOutput() const { ::shutdown(socket_, SHUT_WR); }

  /// Reads until the server closes, or the text ends with `last`.
  std::string receive(std::string_view last = {}) const {
    std::string text;
    for (char byte = 0; (last.empty() || !text.ends_with(last)) && ::recv(socket_, &byte, 1, 0) == 1;) text += byte;
    return text;
  }

 private:
  int socket_;
};

/// A site that answers nothing by itself, served on a free loopback port.
class ServerTest : public testing::Test, private Site {
 protected:
  struct Held {
    Request request;
    std::unique_ptr<Reply> reply;
  };

  void SetUp() override {
    std::string failure;
    server_ = host::loadModule<WebModule>().serve({"127.0.0.1", 0, 100}, *this, failure);
    ASSERT_NE(server_, nullptr) << failure;
  }

  int port() const { return server_->port(); }

  Held nextRequest() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !held_.empty(); });
    Held oldest = std::move(held_.front());
    held_.pop_front();
    return oldest;
  }

 private:
  std::optional<Response> screen(const Request&) override { return std::nullopt; }
  Response refusal(int status) override { return {status, "text/plain", "refused"}; }

  void answer(Request request, std::unique_ptr<Reply> reply) override {
    const std::lock_guard lock(mutex_);
    held_.push_back({std::move(request), std::move(reply)});
    arrived_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Held> held_;
  std::unique_ptr<Server> server_;
};

auto threadCount() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

TEST_F(ServerTest, ManyRequestsWaitWithoutAThreadEach) {
  const auto threads = threadCount();
  std::deque<Client> clients;
  std::vector<Held> waiting;
  for (int i = 0; i < 300; ++i) {
    clients.emplace_back(port(), "GET /" + std::to_string(i) + " HTTP/1.1\r\n\r\n");
    waiting.push_back(nextRequest());
  }
  EXPECT_EQ(threadCount(), threads);
  for (Held& held : waiting) held.reply->send({200, "text/plain", held.request.path});
  for (size_t i = 0; i < clients.size(); ++i) EXPECT_THAT(clients[i].receive(), EndsWith("\n/" + std::to_string(i)));
}

TEST_F(ServerTest, ADroppedReplyIsARefusal) {
  const Client client(port(), "GET / HTTP/1.1\r\n\r\n");
  nextRequest();
  EXPECT_THAT(client.receive(), StartsWith("HTTP/1.1 503 "));
}

TEST_F(ServerTest, AClientThatEndsItsOutputIsNoticedAndStillAnswered) {
  const Client client(port(), "GET / HTTP/1.1\r\n\r\n");
  const Held held = nextRequest();
  EXPECT_TRUE(held.reply->isAwaited());
  client.endOutput();
  while (held.reply->isAwaited()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  held.reply->send({200, "text/plain", "late"});
  EXPECT_THAT(client.receive(), EndsWith("late"));
}

TEST_F(ServerTest, DecodesThePathAndTheQuery) {
  const Client client(port(), "GET /a%20b+c?x=1+%2B%c3%a9&x=2&flag&&y=%4%zz%41 HTTP/1.1\r\n\r\n");
  const Request request = nextRequest().request;
  EXPECT_EQ(request.path, "/a b+c");
  EXPECT_THAT(request.query, ElementsAre(Pair("flag", ""), Pair("x", "1 +é"), Pair("y", "%4%zzA")));
}

TEST_F(ServerTest, HeadGetsTheLengthWithoutTheBody) {
  const Client client(port(), "HEAD / HTTP/1.1\r\n\r\n");
  const Held held = nextRequest();
  EXPECT_EQ(held.request.method, "GET");
  held.reply->send({200, "text/plain", "four"});
  EXPECT_THAT(client.receive(), testing::AllOf(HasSubstr("Content-Length: 4\r\n"), EndsWith("\r\n\r\n")));
}

TEST_F(ServerTest, AsksForABodyThatWaitsAndJoinsItsChunks) {
  const Client client(port(), "POST / HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  EXPECT_EQ(client.receive("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  client.send("2\r\nab\r\n1\r\nc\r\n0\r\n\r\n");
  EXPECT_EQ(nextRequest().request.body, "abc");
}

TEST_F(ServerTest, AnEmptyBodyIsWhole) {
  const Client client(port(), "POST /empty HTTP/1.1\r\nContent-Length: 0\r\n\r\n");
  EXPECT_EQ(nextRequest().request.path, "/empty");
}

}  // namespace
}  // namespace pbml::web
