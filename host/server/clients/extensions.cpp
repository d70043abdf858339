#include "host/server/clients/extensions.h"

#include <utility>

#include "shared/base/text.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {
namespace {

bool is_to_be_told(const Client& client) {
  return client.dialect().has_extensions && (client.spawned() || client.state == Client::State::kLoading);
}

}  // namespace

void Extensions::introduce_level(Client& client) {
  client.extended = {};
  if (!is_to_be_told(client)) return;
  follow_program();
  tell_news(client);
}

bool Extensions::take(Client& client, const Words& words) {
  if (words[0] != kModuleCommand || !client.dialect().has_extensions) return false;
  Client::Extended& extended = client.extended;
  if (words[1] == "0") {
    extended.viewing = 0;
    if (extended.feed) extended.feed->withdraw_entities();
  } else if (words[1] == "1" && extended.viewing == 0 && is_to_be_told(client)) {
    extended.viewing = ++viewings_;
    if (!extended.feed) extended.feed = std::make_unique<CustomFeed>();
  }
  return true;
}

void Extensions::keep_clients_told() {
  if (!match_.playing() || match_.in_interlude()) return;
  bool has_followed = false;
  roster_.for_each([&](Client& client) {
    if (!is_to_be_told(client)) return;
    if (!std::exchange(has_followed, true)) follow_program();
    tell_news(client);
  });
}

void Extensions::ask_for_all_again() {
  roster_.for_each([&](Client& client) {
    if (client.extended.viewing != 0) client.extended.viewing = ++viewings_;
  });
}

void Extensions::tell_news(Client& client) {
  const std::string& checksum = match_.level->program->checksum;
  if (client.extended.program != checksum)
    client.send(extension_message(svc::Program{client.extended.program = checksum}));
  const auto scale = static_cast<float>(match_.clients_time_scale());
  if (std::exchange(client.extended.time_scale, scale) != scale)
    client.send(extension_message(svc::TimeScale{scale}));
}

// Nothing is read until a client could use it.
void Extensions::follow_program() {
  std::optional<Level::Program>& program = match_.level->program;
  if (program && !watch_.is_due(services_.now)) return;
  std::optional<Result<Bytes>> read =
      services_.tape.observe(Tape::Subject::kClientProgram, [&] { return read_program_if_new(); });
  const std::optional<Level::Program> before = program;
  if (!program) program.emplace();
  if (!read) return;
  if (!*read) return services_.log.line("{}; clients do not get it", read->error().message);
  Bytes& bytes = **read;
  program->checksum = bytes.empty() ? "" : program_checksum(bytes);
  program->bytes = std::make_shared<const Bytes>(std::move(bytes));
  if (before && before->checksum != program->checksum)
    services_.log.line("{} has changed, and clients are loading it", kProgramName);
}

// Empty if the mod has none.
std::optional<Result<Bytes>> Extensions::read_program_if_new() {
  const SearchPath& files = match_.files();
  if (!match_.level->program) {
    watch_.pass_over(watched_ = files.places_of_mods_own(kProgramName));
  } else if (!watch_.has_changed(watched_, FileWatch::Missing::kIsAChange)) {
    return std::nullopt;
  }
  const std::optional<FoundFile> file = files.find_mods_own(kProgramName);
  if (!file) return Result<Bytes>(Bytes());
  // A mod's package could bring a link of that name to any file of the admin's.
  if (!file->archive && !equal_ignoring_case(file->path.filename().native(), kProgramName))
    return Result<Bytes>(fail("{} is a link to a file of another name", file->where));
  return files.read(*file, kMaxProgramBytes);
}

}  // namespace bulkhead
