#include "checks/warp_mask_check.h"

#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {

void WarpMaskCheck::require_whole_warp(const Op& op, const Step& step) {
  const LaneMask absent = ~step.exchange->present;
  if (absent == 0) return;
  auto* entry = findings_.add(Kind::WarpMask, step.frame->user_site(op), *step.warp, step.lanes);
  if (entry == nullptr) return;
  entry->finding.message =
      text(thread_name(step, first_lane(step.lanes)), " uses the tensor cores without ",
           lanes_name(absent), " of its warp");
  entry->advice =
      "A fragment is spread over all 32 lanes, so all must make the call. Give a block whole "
      "warps, "
      "and let any condition around the call depend on the warp, not on the thread.";
}

void WarpMaskCheck::lanes_gathered(const Op& op, const Step& step) {
  const Exchange& exchange = *step.exchange;
  if (op.needs_whole_warp) {
    require_whole_warp(op, step);
    return;
  }
  const LaneMask unnamed = step.lanes & ~exchange.named;
  const LaneMask missing = exchange.named & step.warp->live & ~exchange.present;
  if (unnamed == 0 && missing == 0) return;

  const LaneMask lanes = unnamed != 0 ? unnamed : step.lanes;
  auto* entry = findings_.add(Kind::WarpMask, step.frame->user_site(op), *step.warp, lanes);
  if (entry == nullptr) return;
  const std::string thread = thread_name(step, first_lane(lanes));
  if (unnamed != 0) {
    entry->finding.message =
        text(thread, " is lane ", first_lane(lanes), " of its warp, but its mask ",
             hex(exchange.named), " leaves out ", lanes_name(unnamed));
    entry->advice =
        "The mask must name every lane that makes the call. A whole warp is 0xffffffff, with eight "
        "f's.";
  } else {
    entry->finding.message =
        text(thread, " waits for ever for ", lanes_name(missing), ": its mask ",
             hex(exchange.named), " names lanes that never make this call");
    entry->advice =
        "Move the call out of the branch, or take the mask from __ballot_sync() before the branch.";
  }
}

}  // namespace cudalabs::sim
