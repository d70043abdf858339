#pragma once

#include "host/check/findings.h"
#include "host/server/overview.h"

namespace bulkhead {

// Watches a server, and writes down what its mod does. It goes by what the host has checked, and never by
// the log, in which a mod can print anything.
class Witness {
 public:
  Witness(const Overview& server, Findings& findings) : server_(server), findings_(findings) {}

  // Once the server has handled it.
  void note_event(const Event& event);
  void note_step(const Step& step);
  // At the end: the crashes, whose reports are written by then, and the files that the mod has left.
  void sum_up();

  int faults() const;

 private:
  void note_mod();
  void note_use(const FileUse& use);
  void note_denial(const std::string& denial);
  void note_process();
  void note_effect(const Effect& effect);
  void list_mod_data();

  Overview server_;
  Findings& findings_;
  std::shared_ptr<const Mod> mod_;  // The last that was started.
  Sightings denials_;
  std::string open_command_;  // Mods queue a line in pieces.
};

}  // namespace bulkhead
