#include "gameproc/module/rehearsal.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "gameproc/checkpoint/locks.h"
#include "gameproc/heap/allocations.h"
#include "ipc/launch/call_host.h"

namespace bulkhead {
namespace {

std::set<int> open_descriptors() {
  std::vector<pollfd> all(getdtablesize());
  for (std::size_t i = 0; i < all.size(); i++) all[i].fd = static_cast<int>(i);
  poll(all.data(), all.size(), 0);
  std::set<int> open;
  for (const pollfd& each : all) {
    if ((each.revents & POLLNVAL) == 0) open.insert(each.fd);
  }
  return open;
}

// An int that holds a new descriptor must be told from a constant that was edited, as from 5 to 8. With the
// usual limit, the new ones then start at 41.
std::vector<kj::AutoCloseFd> take_low_descriptors() {
  const int last = getdtablesize() * 5 / 8;
  std::vector<kj::AutoCloseFd> taken;
  do {
    taken.emplace_back(dup(STDIN_FILENO));
  } while (taken.back().get() >= 0 && taken.back().get() < last);
  return taken;
}

}  // namespace

Rehearsal::Rehearsal(Runtime& runtime, std::uint32_t seed, std::vector<ClockReading> times)
    : runtime_(runtime),
      output_(dup(STDOUT_FILENO)),
      chance_(initstate(seed, reinterpret_cast<char*>(own_chance_.data()), sizeof own_chance_)),
      tape_(*unused_record_, std::move(times)) {
  std::copy_n(seed48(chance48_.data()), chance48_.size(), chance48_.begin());
  std::fflush(nullptr);
  if (output_.get() >= 0) dup2(kj::AutoCloseFd(open("/dev/null", O_WRONLY)), STDOUT_FILENO);
  call_host(kBeginRehearsalCall);
  placeholders_ = take_low_descriptors();
  descriptors_ = open_descriptors();
  runtime_.effects.set_muted(true);
  runtime_.rehearsing_after = last_serial();
}

Rehearsal::~Rehearsal() {
  runtime_.rehearsing_after.reset();
  runtime_.effects.set_muted(false);
  runtime_.message.truncate(0);
  std::fflush(nullptr);
  placeholders_.clear();
  HeldLocks locks;
  take_locks_again(std::span(locks).first(std::max(call_host(kEndRehearsalCall, &locks), 0L)));
  dup2(output_, STDOUT_FILENO);
  seed48(chance48_.data());
  setstate(chance_);
}

std::set<int> Rehearsal::new_descriptors() const {
  std::set<int> open = open_descriptors();
  std::erase_if(open, [&](int descriptor) { return descriptors_.contains(descriptor); });
  return open;
}

}  // namespace bulkhead
