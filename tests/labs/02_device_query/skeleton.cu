#include <cuda_runtime.h>

#include "device_query.h"

int cores_per_sm(int compute_major, int compute_minor) {
  const int capability = 10 * compute_major + compute_minor;
  if (capability == 60 || compute_major == 7 || capability == 80) return 64;
  return 128;  // Every other generation from 5.0 to 12.1, and the best guess for a newer one.
}

DeviceReport describe_device(int device) {
  DeviceReport report;

  // TODO(1): Fill in part 1 of the report from the device's properties.

  // TODO(2): Fill in part 2. CUDA 13 has removed these from the properties, so ask for each as
  // an attribute, which works in CUDA 12 too.

  // TODO(3): Work out part 3. The numbers on the way are too big for an int.

  return report;
}

std::vector<DeviceReport> describe_all_devices() {
  std::vector<DeviceReport> reports;
  // TODO(4): Describe every GPU of this computer.
  return reports;
}
