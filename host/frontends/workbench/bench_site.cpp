#include "host/frontends/workbench/bench_site.hpp"

#include "embedded/workbench_assets.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "host/frontends/web/assets.hpp"
#include "host/frontends/web/call.hpp"
#include "host/frontends/web/gate.hpp"
#include "host/storage/secrets.hpp"

namespace pbml::workbench {

BenchSite::BenchSite(Bench& bench) : bench_(bench), routes_(bench), token_(storage::randomToken()) {
  thread_.emplace([this] { work(); });
}

void BenchSite::stop() {
  {
    const std::scoped_lock lock(mutex_);
    isStopped_ = true;
    errands_.clear();
  }
  woken_.notify_one();
  thread_.reset();
}

std::optional<web::Response> BenchSite::screen(const web::Request& request) {
  const std::string_view path = request.path == "/bench" ? "/bench.html" : std::string_view(request.path);
  if (std::optional<web::Response> asset = web::assetAmong(embedded::workbenchAssets(), path)) return asset;
  return web::Gate::holdsToken(request.authorization, token_) ? std::nullopt : std::optional(refusal(401));
}

web::Response BenchSite::refusal(int status) {
  return web::errorResponse(status, "the token is missing or wrong; open the link that `pbml serve` printed");
}

void BenchSite::answer(web::Request request, std::unique_ptr<web::Reply> reply) {
  const std::scoped_lock lock(mutex_);
  if (!isStopped_) errands_.push_back({std::move(request), std::move(reply)});
  woken_.notify_one();
}

void BenchSite::work() {
  constexpr std::chrono::milliseconds kInterval(40);
  std::deque<Errand> waiting;
  for (std::unique_lock lock(mutex_); !isStopped_; lock.lock()) {
    if (errands_.empty()) woken_.wait_for(lock, kInterval);
    std::deque<Errand> errands = std::exchange(errands_, {});
    lock.unlock();
    try {
      bench_.followFiles();
      for (Errand& errand : errands) {
        if (errand.request.path.ends_with("/state")) {
          waiting.push_back(std::move(errand));
        } else {
          errand.reply->send(routes_.answer(errand.request));
        }
      }
      sendNews(waiting);
    } catch (const std::exception& failure) {
      noteFailure(failure);
      for (const Errand& errand : std::exchange(waiting, {}))
        errand.reply->send(web::errorResponse(500, failure.what()));
    }
  }
}

void BenchSite::sendNews(std::deque<Errand>& waiting) {
  constexpr std::chrono::seconds kLongestHold(10);
  if (waiting.empty()) return;
  const std::string state = routes_.state();
  const std::string mark = std::to_string(snapshot::checksum(state));
  for (Errand& errand : std::exchange(waiting, {})) {
    if (errand.request.query["since"] == mark && std::chrono::steady_clock::now() < errand.arrival + kLongestHold) {
      waiting.push_back(std::move(errand));
      continue;
    }
    errand.reply->send(web::jsonResponse([&](JsonWriter& json) {
      json.member("mark", mark);
      json.key("state").verbatim(state);
    }));
  }
}

}  // namespace pbml::workbench
