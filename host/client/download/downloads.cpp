#include "host/client/download/downloads.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "host/client/download/allowed_files.h"
#include "host/client/download/http.h"
#include "host/client/download/in_band.h"
#include "host/client/download/wish_list.h"
#include "host/client/files/game_files.h"
#include "host/core/files/disk.h"
#include "shared/base/text.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {
namespace {

using Kind = Need::Kind;
using State = Transfer::State;

// For one visit. A tiny file still takes a block of the disk, and each archive stays open.
constexpr std::size_t kMaxRequests = 32768, kMaxArchives = 32;

// Only a web site has these, and they come before the assets, which they may hold or name.
bool is_bundle(const Need& need) { return need.kind == Kind::kList || need.kind == Kind::kArchive; }

Need take_first(std::deque<Need>& queue) {
  Need need = std::move(queue.front());
  queue.pop_front();
  return need;
}

Result<Bytes> content_of(DraftFile& draft, std::size_t most_bytes) {
  const Result<DiskFile> file = DiskFile::open(draft.path());
  if (!file) return file.error();
  return file->size() <= most_bytes ? file->read(0, file->size())
                                    : fail("it is larger than {} bytes", most_bytes);
}

// Otherwise one server could take the name that another's client module needs.
Status check_if_program(const std::string& name, DraftFile& draft) {
  if (split_path(name).front() != kProgramFolder) return kOk;
  const Result<Bytes> program = content_of(draft, kMaxProgramBytes);
  if (!program) return program.error();
  return name == program_download_name(program_checksum(*program)) ? Status(kOk)
                                                                   : fail("it does not match its checksum");
}

class Speedometer {
 public:
  void note(Time now, std::uint64_t total) {
    const std::chrono::duration<double> span = now - since_.value_or(now);
    if (since_ && span < std::chrono::milliseconds(500)) return;
    speed_ = since_ ? static_cast<double>(total - total_then_) / span.count() : 0;
    since_ = now;
    total_then_ = total;
  }
  double bytes_per_second() const { return speed_; }

 private:
  std::optional<Time> since_;
  std::uint64_t total_then_ = 0;
  double speed_ = 0;
};

}  // namespace

// The stay on one server. A missing file waits for the web site, then if need be for the server, and however
// it ends there, goes back to the wish list, which looks into it or names a substitute.
class ClientDownloads::Visit {
 public:
  Visit(ClientDownloads& owner, std::string_view url)
      : settings_(owner.settings_),
        files_(owner.files_),
        print_([&owner](std::string_view text) {
          owner.remarks_.push_back({false, std::string(text)});
        }),
        wishes_(settings_, files_),
        server_([&owner](std::string_view text) {
          owner.remarks_.push_back({true, std::string(text)});
        }) {
    if (url.empty() || !settings_.http.is_on()) return;
    auto web = HttpFetcher::open(url, settings_.http_proxy.value);
    if (web) web_ = std::move(*web);
    if (!web) print_(fmt::format("{}; files will come from the server itself", web.error().message));
  }

  void begin_level(const Configstrings& level) {
    cancel();
    server_.expect_no_answer();
    wishes_.begin_level(level);
    const std::string game = files_.folders().game;
    lists_ = {game + ".filelist"};
    if (const Result<std::string> map = listed_asset(map_of_level(level)))
      lists_.push_back(fmt::format("{}/{}.filelist", game, to_lower(map->substr(0, map->rfind('.')))));
  }

  void cancel() {
    wishes_.clear();
    for (std::deque<Need>* queue : {&bundles_, &for_web_, &for_server_}) queue->clear();
    lists_.clear();
    server_.cancel();
    if (web_) web_->cancel();
  }

  void enqueue(Need need) {
    if (is_bundle(need)) {
      if (web_ && tally_.archives++ < kMaxArchives) bundles_.push_back(std::move(need));
      return;
    }
    (web_ ? for_web_ : for_server_).push_back(std::move(need));
    // The lists are read only for a level that lacks something.
    for (std::string& list : std::exchange(lists_, {})) {
      if (web_ && settings_.http_lists.is_on() && !is_spent() && lists_read_.insert(list).second)
        bundles_.push_back({std::move(list), Kind::kList});
    }
  }

  void take(const svc::Download& chunk) { server_.take(chunk); }

  void advance(Time now) {
    const Duration patience = std::chrono::seconds(settings_.timeout.integer());
    for (Need& need : wishes_.examine_some()) enqueue(std::move(need));
    if (web_) advance_web(now, patience);
    advance_server(now, patience);
    speed_.note(now, tally_.bytes);
    if (is_spent() && waiting() > 0 && current().empty()) {
      print_(
          "Nothing more is downloaded from this server, which has reached its limit; connect again to go on");
      cancel();
    }
  }

  bool finished() const { return wishes_.empty() && waiting() == 0 && current().empty(); }

  DownloadProgress progress() const {
    const std::vector<const Transfer*> transfers = current();
    DownloadProgress progress{"", 0, waiting() + transfers.size(), speed_.bytes_per_second()};
    if (transfers.empty()) return progress;
    progress.name = transfers.front()->need().name;
    progress.fraction = transfers.front()->fraction();
    return progress;
  }

 private:
  std::size_t waiting() const { return bundles_.size() + for_web_.size() + for_server_.size(); }
  bool is_spent() const {
    return tally_.requests >= kMaxRequests || tally_.bytes >= mebibytes(settings_.max_total);
  }

  std::vector<const Transfer*> current() const {
    std::vector<const Transfer*> transfers = web_ ? web_->current() : std::vector<const Transfer*>{};
    if (server_.current() != nullptr) transfers.push_back(server_.current());
    return transfers;
  }

  std::unique_ptr<Transfer> transfer_for(Need need) {
    ++tally_.requests;
    const GameFolders& folders = files_.folders();
    return std::make_unique<Transfer>(std::move(need), folders.installed(folders.game).front(), settings_,
                                      tally_);
  }

  void advance_server(Time now, Duration patience) {
    if (const auto ended = server_.advance(now, patience)) conclude(*ended);
    if (server_.current() != nullptr || for_server_.empty() || is_spent()) return;
    server_.start(transfer_for(take_first(for_server_)), now);
  }

  // Null if nothing may start now.
  std::deque<Need>* next_web_queue() {
    const std::vector<const Transfer*> running = web_->current();
    if (std::ssize(running) >= settings_.http_connections.integer() || is_spent()) return nullptr;
    if (!bundles_.empty()) return &bundles_;
    const bool awaits_bundle =
        std::ranges::any_of(running, [](const Transfer* it) { return is_bundle(it->need()); });
    return awaits_bundle || !wishes_.empty() || for_web_.empty() ? nullptr : &for_web_;
  }

  void advance_web(Time now, Duration patience) {
    std::string trouble;
    for (const auto& ended : web_->advance(now, patience)) {
      if (ended->state() == State::kBroken) trouble = ended->cause();
      const bool web_failed = ended->state() == State::kBroken || ended->state() == State::kRefused;
      if (web_failed && !is_bundle(ended->need())) {
        for_server_.push_back(ended->need());
      } else {
        conclude(*ended);
      }
    }
    if (!trouble.empty()) return leave_web(trouble);
    while (std::deque<Need>* queue = next_web_queue()) {
      Need need = take_first(*queue);
      // Sites keep assets in lower case, since that is how other clients ask.
      const std::string path = need.kind == Kind::kList
                                   ? need.name
                                   : fmt::format("{}/{}", files_.folders().game,
                                                 is_bundle(need) ? need.name : to_lower(need.name));
      web_->start(transfer_for(std::move(need)), path, now);
    }
  }

  void leave_web(std::string_view cause) {
    print_(
        fmt::format("The server's web site has failed ({}); files will come from the server itself", cause));
    for (const Transfer* transfer : web_->current()) {
      if (!is_bundle(transfer->need())) for_server_.push_back(transfer->need());
    }
    while (!for_web_.empty()) for_server_.push_back(take_first(for_web_));
    bundles_.clear();
    web_.reset();
  }

  void conclude(Transfer& transfer) {
    const Need& need = transfer.need();
    if (need.kind == Kind::kList) return read_list(transfer);
    const Status stored = transfer.state() == State::kWhole ? store(transfer) : Error{transfer.cause()};
    print_(stored ? fmt::format("Downloaded {}", need.name)
                  : fmt::format("{} was not downloaded: {}", need.name, stored.error().message));
    if (transfer.state() != State::kBroken) wishes_.settle(need);
  }

  // Most sites have no lists, so one that fails is not worth a word.
  void read_list(Transfer& transfer) {
    if (transfer.state() != State::kWhole) return;
    const Result<Bytes> text = content_of(transfer.file(), mebibytes(settings_.max_file));
    if (text) wishes_.add(needs_named_in(Kind::kList, *text));
  }

  Status store(Transfer& transfer) {
    const std::string name = to_lower(transfer.need().name);
    if (Status genuine = check_if_program(name, transfer.file()); !genuine) return genuine;
    if (transfer.need().kind != Kind::kArchive) return transfer.file().publish(name);

    const auto archive = (name.ends_with(".pak") ? open_pak : open_pkz)(transfer.file().path());
    if (!archive) return archive.error();
    if (Status sound = check_archive(**archive, files_.search_path(), settings_); !sound) return sound;
    if (Status published = transfer.file().publish(name); !published) return published;
    files_.rescan();
    while (!for_web_.empty()) wishes_.look_again(take_first(for_web_));
    return kOk;
  }

  const DownloadSettings& settings_;
  GameFiles& files_;
  Text print_;
  DownloadTally tally_;
  Speedometer speed_;
  WishList wishes_;
  std::vector<std::string> lists_;  // Of this level, until it is found to lack something.
  std::set<std::string> lists_read_;
  std::deque<Need> bundles_, for_web_, for_server_;
  std::unique_ptr<HttpFetcher> web_;
  InBandFetcher server_;
};

ClientDownloads::ClientDownloads(const DownloadSettings& settings, GameFiles& files, Text print)
    : settings_(settings), files_(files), print_(std::move(print)) {}

ClientDownloads::~ClientDownloads() = default;

template <typename Io>
void on_tape(Io& io, DownloadProgress& it) {
  io(it.name, it.fraction, it.files_left, it.bytes_per_second);
}

template <typename Look>
auto ClientDownloads::observe(const Look& look) const {
  return files_.search_path().tape().observe(Tape::Subject::kDownloads, look);
}

void ClientDownloads::pass_remarks_on() {
  for (const Remark& remark : observe([&] { return std::exchange(remarks_, {}); })) {
    if (const Text& hearer = remark.is_command ? send_command_ : print_) hearer(remark.text);
  }
}

void ClientDownloads::begin_server(std::string_view url, Text send_command) {
  send_command_ = std::move(send_command);
  if (!files_.search_path().tape().is_playing()) visit_ = std::make_unique<Visit>(*this, url);
  pass_remarks_on();
}

void ClientDownloads::begin_level(const Configstrings& level) {
  if (visit_) visit_->begin_level(level);
}

Status ClientDownloads::request(std::string_view name) {
  return observe([&] { return try_request(name); });
}

Status ClientDownloads::try_request(std::string_view name) {
  constexpr std::size_t kShown = 128, kMaxWaiting = 1024;
  const auto refuse = [&](std::string_view cause) {
    return fail("{} is not downloaded: {}", printable(name.substr(0, kShown)), cause);
  };
  if (!visit_) return refuse("connect to a server first");
  Result<std::string> allowed = allowed_asset(name, settings_);
  if (!allowed) return refuse(allowed.error().message);
  if (files_.has_own(*allowed)) return refuse("it is there already");
  if (visit_->progress().files_left >= kMaxWaiting) return refuse("too many files are waiting");
  visit_->enqueue({std::move(*allowed)});
  return kOk;
}

void ClientDownloads::cancel() {
  if (visit_) visit_->cancel();
}

void ClientDownloads::take(const svc::Download& chunk) {
  if (visit_) visit_->take(chunk);
  pass_remarks_on();
}

void ClientDownloads::advance(Time now) {
  if (visit_) visit_->advance(now);
  pass_remarks_on();
}

bool ClientDownloads::finished() const {
  return observe([&] { return !visit_ || visit_->finished(); });
}

DownloadProgress ClientDownloads::progress() const {
  return observe([&] { return visit_ ? visit_->progress() : DownloadProgress{}; });
}

}  // namespace bulkhead
