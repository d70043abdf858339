#pragma once

#include <csignal>
#include <thread>
#include <utility>

namespace bulkhead {

// A thread for work that would block the loop. Signals are left to the loop's thread, and a write that would
// raise one only fails.
template <typename Work>
std::thread start_helper_thread(Work work) {
  return std::thread([work = std::move(work)]() mutable {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    work();
  });
}

}  // namespace bulkhead
