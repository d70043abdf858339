#pragma once

#include "host/check/findings.h"
#include "host/server/admin/command_line.h"

namespace bulkhead {

// For people. Only a label starts a line, and whatever came from the mod stays within one.
std::string text_report(const Findings& findings, const CheckOptions& options);

// One object on one line.
std::string json_report(const Findings& findings, const CheckOptions& options);

}  // namespace bulkhead
