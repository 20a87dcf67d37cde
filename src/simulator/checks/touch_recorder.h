// Lists each thread's accesses for the program itself, which reads them with sim::touches().
#pragma once

#include <vector>

#include "cudalabs/touch.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class TouchRecorder : public Observer {
 public:
  explicit TouchRecorder(std::vector<Touch>& touches) : touches_(touches) {}

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;
  void bad_access(const BadAccess& bad) override;

 private:
  void add(const Op& op, const Step& step, int lane, const Buffer& buffer, std::int64_t offset);

  std::vector<Touch>& touches_;
};

}  // namespace cudalabs::sim
