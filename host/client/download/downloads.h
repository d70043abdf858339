#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/client/download/download_settings.h"
#include "shared/base/result.h"
#include "shared/base/time.h"

namespace bulkhead {

class Configstrings;
class GameFiles;

namespace svc {
struct Download;
}

struct DownloadProgress {
  std::string name;  // Empty while no file is on its way.
  float fraction = 0;
  std::size_t files_left = 0;  // Counting that one. It grows as maps and models name more.
  double bytes_per_second = 0;
};

// Fetches what a level lacks before the client enters it: from the server's web site if it has one, and
// otherwise from the server. A file that cannot be had is told of and done without.
//
// In a playback nothing is fetched, since the recorded run left the files; what it said and sent then is the
// journal's.
class ClientDownloads {
 public:
  using Text = std::function<void(std::string_view)>;

  // `print` gets a line without its newline.
  ClientDownloads(const DownloadSettings& settings, GameFiles& files, Text print);
  ~ClientDownloads();

  // On connecting. `url` is the `dlserver=` of client_connect, or empty. `send_command` sends a reliable
  // command to the server, and is called only from take() and advance(). Forgets all about the last server.
  void begin_server(std::string_view url, Text send_command);
  // At `precache`, with the server's game selected.
  void begin_level(const Configstrings& level);
  // For the `download` command. It asks again for a file that was refused.
  Status request(std::string_view name);
  // When the level or the game changes, and on leaving. Nothing is kept of a file that is not whole.
  void cancel();

  void take(const svc::Download& chunk);
  // Once a frame. It never waits for the network.
  void advance(Time now);

  bool finished() const;
  DownloadProgress progress() const;

 private:
  class Visit;

  struct Remark {
    bool is_command;  // Otherwise it is printed.
    std::string text;

    template <typename Io>
    friend void on_tape(Io& io, Remark& it) {
      io(it.is_command, it.text);
    }
  };

  template <typename Look>
  auto observe(const Look& look) const;
  Status try_request(std::string_view name);
  void pass_remarks_on();

  const DownloadSettings& settings_;
  GameFiles& files_;
  Text print_, send_command_;
  std::vector<Remark> remarks_;
  std::unique_ptr<Visit> visit_;
};

}  // namespace bulkhead
