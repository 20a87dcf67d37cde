// Tells addresses that follow from a thread's index from those that follow from data.
#pragma once

#include "machine/observer.h"

namespace cudalabs::sim {

// Whether the steps from lane to lane are too varied to be strides. Another layout cures a stride,
// but not a gather or a lookup in a table.
bool is_irregular(const Access& access);

// Whether the lanes jump to and fro within so few bytes that the L1 cache keeps them all. Lanes
// that each walk along a short row of their own are close together too, but in order.
bool looks_up_in_small_table(const Access& access);

}  // namespace cudalabs::sim
