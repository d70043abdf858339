#include "host/client/download/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxUrl = 512;
constexpr const char* kProtocols = "http,https";
constexpr long kMaxRedirects = 5;
constexpr long kBufferBytes = 256 << 10;  // The socket is read only a few times in a frame.
constexpr long kStatusOk = 200;

std::string escaped(std::string_view path) {
  std::string text;
  for (const unsigned char c : path) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    const bool stays = is_letter || (c >= '0' && c <= '9') || (c != 0 && std::strchr("/-_.~", c) != nullptr);
    text += stays ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return text;
}

}  // namespace

struct HttpFetcher::Session {
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    if (multi == nullptr) return;
    curl_multi_cleanup(multi);
    curl_global_cleanup();
  }

  CURLM* multi = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl_multi_init() : nullptr;
};

struct HttpFetcher::Request {
  Request(CURLM* owner, std::unique_ptr<Transfer> wanted, Time now)
      : multi(owner), transfer(std::move(wanted)), heard_at(now) {
    if (easy == nullptr) throw std::bad_alloc();
  }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request() {
    curl_multi_remove_handle(multi, easy);
    curl_easy_cleanup(easy);
  }

  template <typename T>
  T info(CURLINFO which) const {
    T value{};
    curl_easy_getinfo(easy, which, &value);
    return value;
  }

  // Ends the transfer unless the answer is the file itself: an error's page is no asset.
  void check_status() const {
    if (const long status = info<long>(CURLINFO_RESPONSE_CODE); status != kStatusOk)
      transfer->end(Transfer::State::kRefused, fmt::format("the web site answers {}", status));
  }

  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* self) noexcept {
    const Request& request = *static_cast<Request*>(self);
    Transfer& transfer = *request.transfer;
    request.check_status();
    const auto stated = request.info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    if (stated > 0) transfer.expect(stated);
    transfer.append(as_bytes({data, size}));
    if (stated > 0)
      transfer.set_fraction(std::min(1.0F, static_cast<float>(transfer.size()) / static_cast<float>(stated)));
    return transfer.running() ? size : 0;
  }

  void conclude(CURLcode result) const {
    if (result != CURLE_OK) return transfer->end(Transfer::State::kBroken, curl_easy_strerror(result));
    check_status();
    transfer->end(Transfer::State::kWhole);
  }

  CURLM* multi;
  CURL* easy = curl_easy_init();
  std::unique_ptr<Transfer> transfer;
  Time heard_at;
  std::uint64_t size_then = 0;
};

HttpFetcher::HttpFetcher(std::string url, std::string proxy)
    : url_(std::move(url)), proxy_(std::move(proxy)), session_(std::make_unique<Session>()) {
  if (!url_.ends_with('/')) url_ += '/';
}

HttpFetcher::~HttpFetcher() = default;

Result<std::unique_ptr<HttpFetcher>> HttpFetcher::open(std::string_view url, std::string proxy) {
  const std::string start = to_lower(url.substr(0, kMaxUrl));
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && c != '?' && c != '#' && c != '\\'; };
  if (url.size() > kMaxUrl || !std::ranges::all_of(url, is_plain) ||
      !(start.starts_with("http://") || start.starts_with("https://")))
    return fail("{} is not the http or https address of a folder", printable(url.substr(0, kMaxUrl)));
  std::unique_ptr<HttpFetcher> fetcher(new HttpFetcher(std::string(url), std::move(proxy)));
  if (fetcher->session_->multi == nullptr) return fail("libcurl did not start");
  return fetcher;
}

void HttpFetcher::start(std::unique_ptr<Transfer> transfer, std::string_view path, Time now) {
  Request& request =
      *requests_.emplace_back(std::make_unique<Request>(session_->multi, std::move(transfer), now));
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode result = curl_easy_setopt(request.easy, option, value); result != CURLE_OK)
      request.conclude(result);
  };
  set(CURLOPT_URL, (url_ + escaped(path)).c_str());
  set(CURLOPT_PROTOCOLS_STR, kProtocols);
  set(CURLOPT_REDIR_PROTOCOLS_STR, kProtocols);
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMaxRedirects);
  set(CURLOPT_PROXY, proxy_.c_str());  // Even when empty, which overrides the environment's.
  set(CURLOPT_USERAGENT, "Bulkhead Quake II");
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_BUFFERSIZE, kBufferBytes);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_QUICK_EXIT, 1L);  // Or to cancel would wait for the name server.
  set(CURLOPT_WRITEFUNCTION, &Request::receive);
  set(CURLOPT_WRITEDATA, &request);
  if (request.transfer->running()) curl_multi_add_handle(session_->multi, request.easy);
}

std::vector<std::unique_ptr<Transfer>> HttpFetcher::advance(Time now, Duration patience) {
  int count = 0;
  curl_multi_perform(session_->multi, &count);
  while (const CURLMsg* message = curl_multi_info_read(session_->multi, &count)) {
    for (const auto& request : requests_) {
      if (message->msg == CURLMSG_DONE && message->easy_handle == request->easy)
        request->conclude(message->data.result);
    }
  }

  std::vector<std::unique_ptr<Transfer>> ended;
  for (auto& request : requests_) {
    Transfer& transfer = *request->transfer;
    if (std::exchange(request->size_then, transfer.size()) != transfer.size()) request->heard_at = now;
    if (now - request->heard_at >= patience)
      transfer.end(Transfer::State::kBroken, "the transfer has stalled");
    if (transfer.running()) continue;
    // Before the transfer is taken from it, since removing a handle may flush what libcurl holds.
    curl_multi_remove_handle(session_->multi, request->easy);
    ended.push_back(std::move(request->transfer));
    request.reset();
  }
  std::erase(requests_, nullptr);
  return ended;
}

void HttpFetcher::cancel() { requests_.clear(); }

std::vector<const Transfer*> HttpFetcher::current() const {
  std::vector<const Transfer*> transfers;
  transfers.reserve(requests_.size());
  for (const auto& request : requests_) transfers.push_back(request->transfer.get());
  return transfers;
}

}  // namespace bulkhead
