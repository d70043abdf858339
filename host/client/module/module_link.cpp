#include "host/client/module/module_link.h"

#include "ipc/rpc/convert.h"

namespace bulkhead {

void ModuleLink::send(const Situation& situation, std::span<const ModuleEvent> events) {
  if (means_.loop.tape().is_playing()) return;
  const bool is_first = process_ == nullptr;
  if (is_first) {
    Result<std::unique_ptr<ModuleProcess>> started =
        ModuleProcess::start(means_.loop, means_.game_process, code_, means_.assets);
    if (!started) return void(failure_to_start_ = "has no process: " + started.error().message);
    process_ = std::move(*started);
  }
  process_->send([&](rpc::Turn::Builder turn) {
    if (is_first) write_start(situation, turn.initStart());
    briefing_.write(situation, events, turn);
  });
}

void ModuleLink::write_start(const Situation& situation, rpc::Turn::Start::Builder out) const {
  code_.is_native ? out.setLibrary(to_rpc(process_->library_name()))
                  : out.setBytecode({code_.bytes.data(), code_.bytes.size()});
  out.setBsp({situation.map_file.data(), situation.map_file.size()});
  out.setSlot(static_cast<std::int16_t>(situation.level.slot));
  out.setMoveStyle(situation.level.move_style.bits);
  out.setIsDemo(situation.is_demo);
  out.setIsLocal(situation.is_local);
  out.setSeed(static_cast<std::uint32_t>(means_.seed >> 32));
}

void ModuleLink::send_last() {
  if (process_) process_->send([](rpc::Turn::Builder turn) { turn.setIsLast(true); });
}

ModuleLink::Reply ModuleLink::await(Duration patience) {
  ModuleProcess::News news = means_.loop.tape().observe(Tape::Subject::kClientModule, [&] {
    return process_ ? process_->await(patience) : ModuleProcess::News{"", {}, failure_to_start_};
  });
  Reply reply{std::move(news.output), std::nullopt, std::move(news.end)};
  if (news.answer.empty()) return reply;
  Result<Outcome> outcome = read_outcome(news.answer, assets_);
  if (!outcome) {
    reply.fault = "sent a bad answer: " + outcome.error().message;
    return reply;
  }
  for (const Deed& deed : outcome->deeds) {
    if (const auto* set = std::get_if<deed::SetCvar>(&deed); set != nullptr && process_)
      briefing_.doubt_cvar(set->name);
  }
  if (!outcome->error.empty()) reply.fault = outcome->error;
  reply.outcome = std::move(*outcome);
  return reply;
}

}  // namespace bulkhead
