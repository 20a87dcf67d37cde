// Keeps what the simulator has found and done, and passes it on to the user.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "cudalabs/activity.h"
#include "cudalabs/finding.h"

namespace cudalabs::sim {

class Journal {
 public:
  // `report_path` is where to keep the JSON report; empty for none.
  explicit Journal(std::string report_path);

  // Announces the finding, unless the same lines have given the same kind of finding before.
  void add(Finding finding);
  // Prints a finding of a launch that is still running. add() then keeps it, and prints nothing.
  void preview(const Finding& finding);
  void add(Launch launch);
  void add(const Copy& copy);
  void add(LibraryCall call);

  void clear();

  // Brings the JSON report up to date.
  void save() const;

  void set_handler(std::function<void(const Finding&)> handler) { handler_ = std::move(handler); }
  [[nodiscard]] bool has_handler() const { return static_cast<bool>(handler_); }
  [[nodiscard]] bool has_errors() const;

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] const std::vector<Launch>& launches() const { return launches_; }
  [[nodiscard]] const std::vector<Copy>& copies() const { return copies_; }
  [[nodiscard]] const std::vector<LibraryCall>& library_calls() const { return library_calls_; }

 private:
  std::string report_path_;
  std::function<void(const Finding&)> handler_;
  std::set<std::string> announced_;
  std::set<std::string> previewed_;
  std::vector<Finding> findings_;
  std::vector<Launch> launches_;
  std::vector<Copy> copies_;
  std::vector<LibraryCall> library_calls_;
};

}  // namespace cudalabs::sim
