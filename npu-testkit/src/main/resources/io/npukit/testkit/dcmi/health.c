/* Health, and the subscription to fault events. */
#include <string.h>

#include "simulator.h"

enum { HEALTH_UNKNOWN = 4 };

EXPORT int dcmi_get_device_health(int card, int index, unsigned *health) {
  struct call call = begin_chip(__func__, card, index);
  *health = HEALTH_UNKNOWN;
  if (reachable(&call)) {
    int worst = 0;
    for (int i = 0; i < call.chip->now.fault_count; i++) {
      if (call.chip->now.faults[i].severity > worst) worst = call.chip->now.faults[i].severity;
    }
    *health = (unsigned)answer(&call, worst);
  }
  return end(&call);
}

static int list_faults(struct call call, int *count, unsigned *codes, unsigned length) {
  /* The driver hides why a chip did not answer this query. */
  if (call.code == 0 && !reachable(&call)) call.code = INTERNAL_ERROR;
  if (call.code == 0 &&
      proceed_if(&call, length > 0 && length >= (unsigned)call.chip->now.fault_count, BAD_ARGUMENT)) {
    clear_output(&call, codes, length * sizeof *codes);
    for (int i = 0; i < call.chip->now.fault_count; i++) codes[i] = call.chip->now.faults[i].code;
    *count = (int)answer(&call, call.chip->now.fault_count);
  }
  return end(&call);
}

EXPORT int dcmi_get_device_errorcode_v2(int card, int index, int *count, unsigned *codes,
                                        unsigned length) {
  return list_faults(begin_chip(__func__, card, index), count, codes, length);
}

EXPORT int dcmi_get_device_errorcode(int card, int index, int *count, unsigned *codes, int *width) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, in_family(&call, F310, F910), UNSUPPORTED)) *width = sizeof *codes;
  return list_faults(call, count, codes, MAX_FAULTS);
}

/* A filter that was passed by pointer arrives as whatever lay on the stack. */
static bool plausible(const struct event_filter *filter) {
  static const uint8_t zeros[sizeof filter->reserved];
  return filter->filter_flag < 8 && memcmp(filter->reserved, zeros, sizeof zeros) == 0;
}

EXPORT int dcmi_subscribe_fault_event(int card, int index, struct event_filter filter,
                                      event_callback callback) {
  struct call call = begin(__func__);
  if (!plausible(&filter)) report("violation: the event filter was not passed by value");
  if (proceed_if(&call, plausible(&filter) && callback != NULL, BAD_ARGUMENT) &&
      proceed_if(&call, sim.chip_count == 0 || sim.chips[0].family != F310, UNSUPPORTED) &&
      proceed_if(&call, card == -1 && index == -1, BAD_ARGUMENT) &&
      proceed_if(&call, sim.callback == NULL, IN_USE)) {
    sim.filter = filter;
    sim.callback = callback;
    start_watcher();
    report("subscribed");
  }
  return end(&call);
}
