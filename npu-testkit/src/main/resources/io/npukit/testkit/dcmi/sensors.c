/* Temperature, power, voltage, frequency and load. docs/testing.md lists the values. */
#include "simulator.h"

enum { AI_CORE_NOW = 7 };
enum { AI_CORE = 2, HBM = 6, VECTOR = 12, OVERALL = 13, CUBE = 14 };

#define RATE "dcmi_get_device_utilization_rate"

static const struct rate {
  const char *use;
  int base;
} rates[] = {
    [AI_CORE] = {RATE ":ai-core", 10}, [HBM] = {RATE ":hbm", 5},    [VECTOR] = {RATE ":vector", 30},
    [OVERALL] = {RATE ":overall", 50}, [CUBE] = {RATE ":cube", 70},
};

int percent(const struct chip *chip, int base) { return (base + chip->physical) % 101; }

EXPORT int dcmi_get_device_temperature(int card, int index, int *celsius) {
  struct call call = begin_chip(__func__, card, index);
  if (reachable(&call)) *celsius = (int)answer(&call, 40 + call.chip->physical);
  return end(&call);
}

EXPORT int dcmi_get_device_power_info(int card, int index, int *tenths) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, !in_family(&call, F310P, F310P), UNSUPPORTED) && reachable(&call)) {
    int chip = call.chip->physical;
    *tenths = (int)answer(&call, in_family(&call, F310, F310B) ? 81 + chip : 753 + 10 * chip);
  }
  return end(&call);
}

EXPORT int dcmi_mcu_get_power_info(int card, int *tenths) {
  struct call call = begin_card(__func__, card);
  if (available_on(&call, F310P, F310P) && proceed_if(&call, call.chip->has_mcu, UNSUPPORTED)) {
    *tenths = (int)answer(&call, 421 + 10 * call.chip->physical);
  }
  return end(&call);
}

EXPORT int dcmi_get_device_voltage(int card, int index, unsigned *hundredths) {
  struct call call = begin_chip(__func__, card, index);
  if (reachable(&call)) *hundredths = (unsigned)answer(&call, 80 + call.chip->physical);
  return end(&call);
}

EXPORT int dcmi_get_device_frequency(int card, int index, int kind, unsigned *megahertz) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, kind == AI_CORE_NOW, UNSUPPORTED) && reachable(&call)) {
    *megahertz = (unsigned)answer(&call, 1000 + 10 * call.chip->physical);
  }
  return end(&call);
}

static bool has_rate(const struct call *call, int kind) {
  if (kind == HBM) return in_family(call, F910, FA3);
  if (kind == VECTOR) return !in_family(call, F910, F910);
  return kind == AI_CORE || ((kind == OVERALL || kind == CUBE) && in_family(call, FA2, FA3));
}

EXPORT int dcmi_get_device_utilization_rate(int card, int index, int kind, unsigned *rate) {
  bool named = kind >= 0 && kind <= CUBE && rates[kind].use != NULL;
  struct call call = begin_chip(named ? rates[kind].use : __func__, card, index);
  if (proceed_if(&call, has_rate(&call, kind), UNSUPPORTED) && reachable(&call)) {
    *rate = (unsigned)answer(&call, percent(call.chip, rates[kind].base));
  }
  return end(&call);
}

EXPORT int dcmi_get_device_multi_utilization_rate(int card, int index, struct multi_utilization_info *info) {
  struct call call = begin_chip(__func__, card, index);
  if (available_on(&call, FA2, FA3)) {
    clear_output(&call, info, sizeof *info);
    info->aicore_util = (uint32_t)answer(&call, percent(call.chip, rates[AI_CORE].base));
    info->aiv_util = (uint32_t)percent(call.chip, rates[VECTOR].base);
    info->npu_util = (uint32_t)percent(call.chip, rates[OVERALL].base);
    info->aic_util = (uint32_t)percent(call.chip, rates[CUBE].base);
  }
  return end(&call);
}
