// Downloads from the web site that a server names, several at a time.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/client/download/transfer.h"
#include "shared/base/time.h"

namespace bulkhead {

class HttpFetcher {
 public:
  // Refuses all but an http or https address to which a path can be added.
  static Result<std::unique_ptr<HttpFetcher>> open(std::string_view url, std::string proxy);
  ~HttpFetcher();

  // `path` is from the site's address, and is not yet escaped.
  void start(std::unique_ptr<Transfer> transfer, std::string_view path, Time now);
  // Hands back the transfers that have ended. It does not wait for the network.
  std::vector<std::unique_ptr<Transfer>> advance(Time now, Duration patience);
  void cancel();

  // The oldest first.
  std::vector<const Transfer*> current() const;

 private:
  struct Session;
  struct Request;

  HttpFetcher(std::string url, std::string proxy);

  std::string url_, proxy_;
  std::unique_ptr<Session> session_;
  std::vector<std::unique_ptr<Request>> requests_;
};

}  // namespace bulkhead
