#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <kj/io.h>
#include <sys/socket.h>

#include <list>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace bulkhead::testing {

// An HTTP server on 127.0.0.1 that works only while it is pumped. It answers 404 for a path that it has not
// got.
class WebSite {
 public:
  struct Answer {
    std::string text;    // With its header.
    bool hangs = false;  // The connection then stays open.
  };

  WebSite() {
    sockaddr_in address{
        .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 16) != 0 ||
        getsockname(listener_, generic, &size) != 0)
      throw std::runtime_error("the web site cannot listen");
    url_ = fmt::format("http://127.0.0.1:{}/q2", ntohs(address.sin_port));
  }

  ~WebSite() noexcept {}  // Spelt out, since that of a kj descriptor is not noexcept.

  const std::string& url() const { return url_; }

  static std::string head(int status, const std::string& fields) {
    return fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\n{}\r\n", status, fields);
  }
  void put(const std::string& path, const std::string& content) {
    answers[path] = {head(200, fmt::format("Content-Length: {}\r\n", content.size())) + content};
  }
  // The port stays taken, and refuses connections.
  void die() { shutdown(listener_, SHUT_RD); }

  void pump() {
    for (int fd = 0; (fd = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;)
      callers_.emplace_back().socket = kj::AutoCloseFd(fd);
    callers_.remove_if([&](Caller& caller) { return !serve(caller); });
  }

  std::map<std::string, Answer> answers;  // By the path from url(), without the slash.
  std::vector<std::string> asked;

 private:
  struct Caller {
    kj::AutoCloseFd socket;
    std::string request;
    Answer answer;
    std::size_t sent = 0;
  };

  bool serve(Caller& caller) {
    if (caller.answer.text.empty()) {
      char buffer[4096];
      const ssize_t got = recv(caller.socket, buffer, sizeof buffer, 0);
      if (got > 0) caller.request.append(buffer, got);
      if (!caller.request.ends_with("\r\n\r\n")) return got != 0;
      const std::size_t start = std::string_view("GET /q2/").size();
      const auto found = answers.find(
          asked.emplace_back(caller.request.substr(start, caller.request.find(' ', start) - start)));
      caller.answer = found != answers.end() ? found->second : Answer{head(404, "") + "Not here"};
    }
    const std::string_view rest = std::string_view(caller.answer.text).substr(caller.sent);
    const ssize_t sent = send(caller.socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent > 0) caller.sent += sent;
    return caller.answer.hangs || caller.sent < caller.answer.text.size();
  }

  kj::AutoCloseFd listener_{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  std::string url_;
  std::list<Caller> callers_;
};

}  // namespace bulkhead::testing
