#pragma once

#include <map>

#include "host/server/access/address_range.h"
#include "host/server/access/rate.h"

namespace bulkhead {

// Holds each source of packets to a rate, in bounded memory. A source is an IPv4 address or an IPv6 network.
//
// Sources can be forged, so what all of them get together can be capped too. Those that have lately run into
// their own limit share one such total and all the rest another, so a flood uses up only the first.
class SourceLimit {
 public:
  static constexpr std::size_t kMostSources = 8192;  // Further ones are held to the total alone.
  static constexpr int kSharesInTotal = 4;           // Each total is this many times one source's rate.

  enum class Total { kCapped, kOpen };

  static AddressRange source_of(const Address& address);

  // Whether `from` may have one more now. The local player always may.
  bool take(const Address& from, const Rate& rate, Total total, Time now);
  // Undoes the last take(), which must have succeeded.
  void give_back(const Rate& rate);

  std::size_t sources() const { return records_.size(); }

 private:
  struct Record {
    Allowance allowance;
    Time greedy_until{};
  };

  Record* record_of(const Address& from, Time now);

  std::map<AddressRange, Record> records_;
  Time next_purge_at_{};
  Allowance modest_total_, greedy_total_;
  Allowance *last_own_ = nullptr, *last_total_ = nullptr;
};

}  // namespace bulkhead
