#pragma once

#include <kj/io.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bulkhead::testing {

// A program that runs beside the test and ends with it. Waiting for something that does not come throws, with
// all that the program has printed.
class Child {
 public:
  using Strings = std::vector<std::string>;

  // The program is looked for on the test's PATH, and has only this environment.
  Child(Strings line, Strings environment, const std::string& folder = "/");
  ~Child() noexcept;

  void type(const std::string& line) const;
  // Searches on from the last match, and returns the rest of the line.
  std::string wait_for(const std::string& text);
  void until(const std::function<bool()>& condition);
  // Its status, or minus the signal.
  int wait_for_exit();

  const std::string& output() const { return output_; }
  bool has_printed(const std::string& text) const { return output_.find(text) != std::string::npos; }

  // What else the test must keep going while it waits.
  std::function<void()> meanwhile = [] {};

 private:
  bool has_ended();
  void read_output();

  std::string name_;
  int pid_ = -1;
  std::optional<int> status_;
  kj::AutoCloseFd input_, console_;
  std::string output_;
  std::size_t searched_ = 0;
};

}  // namespace bulkhead::testing
