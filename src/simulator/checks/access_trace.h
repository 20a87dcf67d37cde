// Records which thread touched which address, and the value there, for drawing. CUDALABS_TRACE
// names the file, and docs/trace.md gives its format. The debugger adds its steps to the same
// recording.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "machine/observer.h"
#include "system/json.h"

namespace cudalabs::sim {

class AccessTrace : public Observer {
 public:
  static constexpr int kFormatVersion = 1;

  // A trace is for small inputs. These keep it to about 30 MB, however much a program does.
  static constexpr std::size_t kMostLaunches = 8;
  static constexpr std::size_t kMostRequests = 4096;  // for each launch, and so are the rest
  static constexpr std::size_t kMostStrays = 4096;

  explicit AccessTrace(const Grid& grid) : grid_(grid) {}

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;
  void bad_access(const BadAccess& bad) override;
  void block_finished(const Block& /*block*/) override { finish_request(); }

  // Writes the file anew with this launch added, so that it is whole even if the program crashes.
  void save(const std::string& path);

  // The rest is for the debugger, which has limits of its own, and adds members to what it gets.
  Json& add_request(const Access& access, bool with_values);
  [[nodiscard]] std::size_t request_count() const { return requests_.size(); }
  // Reads the values of the latest request. Call it before any other access moves data.
  void finish_request();
  void note_omission() { complete_ = false; }
  std::size_t array_number(const Buffer& buffer, Type type);
  Json& array(std::size_t number) { return arrays_[number]; }
  Json launch_json();

 private:
  // A request is announced before its data moves, so its values are read at the next event.
  struct Unfinished {
    const Buffer* buffer;
    std::vector<std::uint64_t> offsets;
    std::size_t bytes;
  };

  // The members that a request and a stray access both have.
  Json describe(const Op& op, const Step& step, const Buffer& buffer);
  std::size_t instruction_number(const Op& op, const Step& step);
  [[nodiscard]] Json parameters_json() const;

  const Grid& grid_;
  std::map<Address, std::size_t> array_numbers_;
  std::map<std::pair<const Op*, const Site*>, std::size_t> instruction_numbers_;
  std::optional<Unfinished> unfinished_;
  bool complete_ = true;

  std::vector<Json> arrays_;
  std::vector<Json> instructions_;
  std::vector<Json> requests_;
  std::vector<Json> strays_;
};

// The form that the contents of memory have in a trace.
std::string to_base64(std::span<const std::byte> bytes);

// Replaces the file with `content`, or warns that it cannot.
void write_trace_file(const std::string& path, const Json& content);

}  // namespace cudalabs::sim
