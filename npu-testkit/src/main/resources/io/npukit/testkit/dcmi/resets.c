/* Resets: which chips go down together, and when they are back. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "simulator.h"

enum { OUT_OF_BAND = 0, IN_BAND = 1, CHANNEL_USABLE = 1, OS_IS_UP = 3, BOOTED = 16, NO_BROTHER = -1 };
/* On an A3, card N and card N + 4 are brothers, and a card has two dies. */
enum { BROTHER_BIT = 8 };

static const long long NEVER = LLONG_MAX;

/* The wall clock, because other processes read these times too. */
static long long millis_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

bool is_booting(const struct chip *chip) {
  return chip->now.booting || chip->now.detached || millis_now() < chip->now.ready_at;
}

static int brother_card(const struct chip *chip) {
  const struct chip *brother = chip_with(chip->physical ^ BROTHER_BIT);
  return brother == NULL ? NO_BROTHER : brother->card;
}

bool a2_has_hccs(int board) {
  return board != 0x28 && board != 0x29 && board != 0x33 && board != 0x37 && board != 0x3C;
}

static bool resets_with(const struct chip *called, const struct chip *other) {
  switch (called->family) {
    case F310P:
      return other->card == called->card;
    case F910: /* Board 1 is the 300T, a card without HCCS. */
      return called->board == 0x01 ? other == called : other->physical / 4 == called->physical / 4;
    case FA2:
      return a2_has_hccs(called->board) || other == called;
    case FA3:
      return other->card == called->card || other->card == brother_card(called);
    default:
      return other == called;
  }
}

static void restart(struct condition *now, long long at) {
  int kept = 0;
  for (int i = 0; i < now->fault_count; i++) {
    bool survives = false;
    for (int j = 0; j < now->survivor_count; j++) survives |= now->survivors[j] == now->faults[i].code;
    if (survives) now->faults[kept++] = now->faults[i];
  }
  now->fault_count = kept;
  now->processes = 0;
  now->lost = false;
  now->reset_at = at;
  now->ready_at = now->never_boots ? NEVER : now->boot_millis == 0 ? 0 : at + now->boot_millis;
}

/* The words after the time are a record for the test kit. */
bool hot_reset_command(struct chip *chip, struct words *words) {
  long long at = number(words, 10, 0, LLONG_MAX / 2);
  for (int i = 0; words->valid && i < sim.chip_count; i++) {
    if (resets_with(chip, &sim.chips[i])) restart(&sim.chips[i].now, at);
  }
  return words->valid;
}

bool detach_command(struct chip *chip, struct words *words, bool detached) {
  if (!complete(words)) return false;
  for (int i = 0; i < sim.chip_count; i++) {
    if (resets_with(chip, &sim.chips[i])) sim.chips[i].now.detached = detached;
  }
  return true;
}

bool boot_time_command(struct chip *chip, struct words *words) {
  const char *text = word(words);
  bool never = is(text, "never");
  long long millis = never ? 0 : parse(words, text, 10, 0, INT_MAX);
  if (!complete(words)) return false;
  struct condition *now = &chip->now;
  now->never_boots = never;
  now->boot_millis = millis;
  /* A shorter time ends a boot that is under way; a longer one must not take a chip down again. */
  if (!never && now->reset_at + millis < now->ready_at) now->ready_at = now->reset_at + millis;
  return true;
}

bool survive_command(struct chip *chip, struct words *words) {
  uint32_t code = (uint32_t)number(words, 16, 0, UINT32_MAX);
  if (!complete(words) || chip->now.survivor_count == MAX_FAULTS) return false;
  chip->now.survivors[chip->now.survivor_count++] = code;
  return true;
}

static bool can_reset(struct call *call) {
  if (call->code != 0) return false;
  bool split = false;
  for (int i = 0; i < sim.chip_count; i++) {
    split |= resets_with(call->chip, &sim.chips[i]) && sim.chips[i].now.vnpu_count > 0;
  }
  bool second_of_duo = call->chip->family == F310P && call->chip->index != 0;
  return proceed_if(call, call->chip->pci_device != 0 && !second_of_duo, UNSUPPORTED) &&
         proceed_if(call, !call->chip->now.removed, NO_SUCH_DEVICE) &&
         proceed_if(call, !split, NOT_PERMITTED);
}

/* From a container, the driver allows the way through the BMC only on an A3. */
static bool has_bmc(struct call *call) { return proceed_if(call, in_family(call, FA3, FA3), NOT_PERMITTED); }

static void record_reset(struct call *call, const char *channel) {
  char chips[MAX_CHIPS * 4 + 1] = "";
  bool busy = false;
  for (int i = 0; i < sim.chip_count; i++) {
    if (!resets_with(call->chip, &sim.chips[i])) continue;
    busy |= sim.chips[i].now.processes > 0;
    snprintf(chips + strlen(chips), sizeof chips - strlen(chips), " %d", sim.chips[i].physical);
  }
  record(call, "hotreset %d %lld %s %s%s", call->chip->physical, millis_now(), channel,
         busy ? "busy" : "idle", chips);
}

EXPORT int dcmi_set_device_reset(int card, int index, int channel) {
  bool in_band = channel == IN_BAND;
  struct call call = begin_change(
      in_band ? "dcmi_set_device_reset:in-band" : "dcmi_set_device_reset:out-of-band", card, index);
  if (proceed_if(&call, in_band || channel == OUT_OF_BAND, UNSUPPORTED) &&
      (in_band || has_bmc(&call)) && can_reset(&call)) {
    bool detached = call.chip->now.detached;
    if (!in_band && !detached) report("violation: an out-of-band reset without dcmi_pre_reset_soc");
    if (proceed_if(&call, !(in_band && detached), NOT_READY)) {
      record_reset(&call, in_band ? "in-band" : "out-of-band");
    }
  }
  return end_change(&call);
}

EXPORT int dcmi_get_device_outband_channel_state(int card, int index, int *state) {
  struct call call = begin_chip(__func__, card, index);
  if (has_bmc(&call)) *state = (int)answer(&call, CHANNEL_USABLE);
  return end(&call);
}

EXPORT int dcmi_pre_reset_soc(int card, int index) {
  struct call call = begin_change(__func__, card, index);
  if (has_bmc(&call) && can_reset(&call)) record(&call, "detach %d", call.chip->physical);
  return end_change(&call);
}

EXPORT int dcmi_rescan_soc(int card, int index) {
  struct call call = begin_change(__func__, card, index);
  if (has_bmc(&call)) record(&call, "attach %d", call.chip->physical);
  return end_change(&call);
}

EXPORT int dcmi_get_device_boot_status(int card, int index, int *stage) {
  struct call call = begin_chip(__func__, card, index);
  if (call.code == 0) {
    const struct condition *now = &call.chip->now;
    if (proceed_if(&call, !now->lost && !now->removed && !now->detached, NOT_READY)) {
      *stage = (int)answer(&call, is_booting(call.chip) ? OS_IS_UP : BOOTED);
    }
  }
  return end(&call);
}

EXPORT int dcmi_get_netdev_brother_device(int card, int index, int *brother) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, in_family(&call, FA3, FA3), UNSUPPORTED)) {
    *brother = (int)answer(&call, brother_card(call.chip));
  }
  return end(&call);
}
