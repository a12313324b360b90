/* Versions, serial numbers and IDs. docs/testing.md lists the values. */
#include <stdio.h>

#include "simulator.h"

enum { VDIE = 1, A2_MAINBOARD = 0x02, ATLAS_900_A3 = 0x18, ATLAS_9000_A3 = 0x1C };

static int give_version(struct call call, char *text, unsigned length, unsigned least, const char *version) {
  if (proceed_if(&call, length >= least, BAD_ARGUMENT)) {
    clear_output(&call, text, length);
    snprintf(text, length, "%s", version);
  }
  return end(&call);
}

EXPORT int dcmi_get_dcmi_version(char *text, unsigned length) {
  return give_version(begin(__func__), text, length, 16, "24.1.0");
}

EXPORT int dcmi_get_driver_version(char *text, unsigned length) {
  struct call call = begin(__func__);
  return give_version(call, text, length, 64, is(sim.driver_version, "") ? "24.1.0.3" : sim.driver_version);
}

EXPORT int dcmi_get_device_die_v2(int card, int index, int kind, struct die_id *id) {
  static const uint32_t words[] = {0xA0000000, 0x0B000000, 0x00C00000, 0x000D0000, 0x0000E000};
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, kind == VDIE, UNSUPPORTED) && reachable(&call)) {
    clear_output(&call, id, sizeof *id);
    for (int i = 0; i < 5; i++) id->soc_die[i] = words[i] + (uint32_t)call.chip->physical;
  }
  return end(&call);
}

EXPORT int dcmi_get_card_elabel_v2(int card, struct elabel_info *label) {
  struct call call = begin_card(__func__, card);
  if (reachable(&call)) {
    clear_output(&call, label, sizeof *label);
    snprintf(label->product_name, sizeof label->product_name, "%s", call.chip->product);
    snprintf(label->manufacturer, sizeof label->manufacturer, "Huawei");
    snprintf(label->serial_number, sizeof label->serial_number, "SN%d", 1000 + call.chip->physical);
  }
  return end(&call);
}

EXPORT int dcmi_get_mainboard_id(int card, int index, unsigned *id) {
  struct call call = begin_chip(__func__, card, index);
  if (available_on(&call, FA2, FA3)) {
    int a3 = sim.chip_count > 8 ? ATLAS_900_A3 : ATLAS_9000_A3;
    *id = (unsigned)answer(&call, call.chip->family == FA3 ? a3 : A2_MAINBOARD);
  }
  return end(&call);
}
