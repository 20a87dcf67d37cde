// Writes the file that `lab profile` reads. It has a line of JSON for each launch, which holds the
// launch's costs if they are the highest that its kernel has had.
#pragma once

#include <map>
#include <string>

#include "cudalabs/profile.h"
#include "machine/grid.h"
#include "system/json.h"

namespace cudalabs::sim {

class TrafficRecorder;

// How many blocks an SM could hold, if each resource were the only limit.
struct Occupancy {
  int registers = 0;
  int shared_memory = 0;
  int warps = 0;
  int blocks = 0;
};

struct ProfiledLaunch {
  const Grid& grid;
  const TrafficRecorder& traffic;
  const Launch& record;
  SourceLine launched_at;
  const DeviceProfile& device;
  Occupancy occupancy;
};

class ProfileLog {
 public:
  // With an empty path, nothing is to be recorded.
  explicit ProfileLog(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] bool is_wanted() const { return !path_.empty(); }
  void add(const ProfiledLaunch& launch);

 private:
  struct EarlierUse {
    std::string kernel;
    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
  };

  [[nodiscard]] Json details_of(const ProfiledLaunch& launch) const;
  [[nodiscard]] Json arrays_of(const ProfiledLaunch& launch) const;

  std::string path_;
  std::map<std::string, double> heaviest_;  // by the kernel's symbol
  // By buffer, within a series of launches that have nothing queued between them.
  std::map<Address, EarlierUse> earlier_uses_;
  std::uint64_t last_sequence_ = 0;
};

}  // namespace cudalabs::sim
