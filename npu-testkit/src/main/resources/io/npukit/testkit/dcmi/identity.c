/* Initialisation, enumeration and identity. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

enum { INIT_MILLIS = 2, HUAWEI = 0x19E5 };

static int ascending(const void *a, const void *b) {
  int left = *(const int *)a, right = *(const int *)b;
  return (left > right) - (left < right);
}

static void build_card_table(void) {
  int logic = 0;
  for (int i = 0; i < sim.chip_count; i++) {
    struct chip *chip = &sim.chips[i];
    if (chip->now.removed) continue;
    chip->logic = logic++;
    int index = 0;
    bool booting = false;
    for (int j = 0; j < sim.chip_count; j++) {
      const struct chip *other = &sim.chips[j];
      if (other->card != chip->card || other->now.removed) continue;
      index += other->physical < chip->physical;
      booting |= is_booting(other);
    }
    if (!booting) chip->index = index;
    if (index == 0) sim.card_ids[sim.card_count++] = booting ? -1 : chip->card;
  }
  qsort(sim.card_ids, (size_t)sim.card_count, sizeof(int), ascending);
}

/* As in the driver, the old table goes first, so a failed init leaves an empty one. */
static int initialise(const char *function) {
  struct call call = begin_init(function);
  /* Takes a while without the lock, so that a caller who overlaps it is caught. */
  pthread_mutex_unlock(&sim.lock);
  poll(NULL, 0, INIT_MILLIS);
  pthread_mutex_lock(&sim.lock);
  if (call.code != UNSUPPORTED) {
    sim.card_count = 0;
    for (int i = 0; i < sim.chip_count; i++) sim.chips[i].logic = sim.chips[i].index = -1;
  }
  if (call.code == 0) {
    build_card_table();
    sim.initialised = true;
  }
  return end_init(&call);
}

EXPORT int dcmi_init(void) { return initialise(__func__); }

EXPORT int dcmiv2_init(void) { return initialise(__func__); }

static int list_cards(const char *function, int *count, int *ids, int length) {
  struct call call = begin(function);
  if (proceed_if(&call, length > 0 && length >= sim.card_count, BAD_ARGUMENT)) {
    clear_output(&call, ids, (size_t)length * sizeof(int));
    memcpy(ids, sim.card_ids, (size_t)sim.card_count * sizeof(int));
    *count = (int)answer(&call, sim.card_count);
  }
  return end(&call);
}

EXPORT int dcmi_get_card_list(int *count, int *ids, int length) {
  return list_cards(__func__, count, ids, length);
}

EXPORT int dcmi_get_card_num_list(int *count, int *ids, int length) {
  return list_cards(__func__, count, ids, length);
}

EXPORT int dcmiv2_get_device_list(int *ids, int *count, int length) {
  struct call call = begin(__func__);
  if (proceed_if(&call, length >= sim.chip_count, BAD_ARGUMENT)) {
    *count = 0;
    for (int i = 0; i < sim.chip_count; i++) {
      if (sim.chips[i].logic >= 0) ids[(*count)++] = sim.chips[i].logic;
    }
  }
  return end(&call);
}

EXPORT int dcmi_get_device_num_in_card(int card, int *count) {
  struct call call = begin_card(__func__, card);
  if (call.code == 0) *count = (int)answer(&call, chips_in_card(card));
  return end(&call);
}

EXPORT int dcmi_get_device_id_in_card(int card, int *count, int *mcu, int *cpu) {
  struct call call = begin_card(__func__, card);
  if (call.code == 0) {
    *count = (int)answer(&call, chips_in_card(card));
    *mcu = call.chip->has_mcu ? chips_in_card(card) : -1;
    *cpu = -1;
  }
  return end(&call);
}

EXPORT int dcmi_get_device_logic_id(int *logic, int card, int index) {
  struct call call = begin_chip(__func__, card, index);
  if (call.code == 0) *logic = (int)answer(&call, call.chip->logic);
  return end(&call);
}

EXPORT int dcmi_get_device_phyid_from_logicid(unsigned logic, unsigned *physical) {
  struct call call = begin_logic(__func__, logic);
  if (call.code == 0) *physical = (unsigned)answer(&call, call.chip->physical);
  return end(&call);
}

EXPORT int dcmi_get_card_id_device_id_from_logicid(int *card, int *index, unsigned logic) {
  struct call call = begin_logic(__func__, logic);
  if (call.code == 0 && proceed_if(&call, call.chip->index >= 0, NO_SUCH_DEVICE)) {
    *card = call.chip->card;
    *index = call.chip->index;
  }
  return end(&call);
}

/* A name that fills its field has no terminator, which a caller must survive. */
static void copy_name(char field[32], const char *name) { memcpy(field, name, strnlen(name, 32)); }

static int describe(struct call call, void *output, size_t size) {
  if (reachable(&call)) {
    struct chip_info_v2 info = {.chip_type = "Ascend", .chip_ver = "V1"};
    copy_name(info.chip_name, call.chip->name);
    copy_name(info.npu_name, call.chip->family == FA3 ? "9392" : call.chip->name);
    clear_output(&call, output, size);
    memcpy(output, &info, size);
  }
  return end(&call);
}

EXPORT int dcmi_get_device_chip_info(int card, int index, struct chip_info *info) {
  return describe(begin_chip(__func__, card, index), info, sizeof *info);
}

EXPORT int dcmi_get_device_chip_info_v2(int card, int index, struct chip_info_v2 *info) {
  return describe(begin_chip(__func__, card, index), info, sizeof *info);
}

EXPORT int dcmiv2_get_device_chip_info(int logic, struct chip_info_v2 *info) {
  return describe(begin_logic(__func__, (unsigned)logic), info, sizeof *info);
}

EXPORT int dcmi_get_product_type(int card, int index, char *text, int length) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, length >= 32, BAD_ARGUMENT) &&
      proceed_if(&call, call.chip->product[0] != '\0', UNSUPPORTED) && reachable(&call)) {
    clear_output(&call, text, (size_t)length);
    snprintf(text, (size_t)length, "%s", call.chip->product);
  }
  return end(&call);
}

EXPORT int dcmi_get_device_board_info(int card, int index, struct board_info *info) {
  struct call call = begin_chip(__func__, card, index);
  if (reachable(&call)) {
    clear_output(&call, info, sizeof *info);
    info->board_id = (uint32_t)answer(&call, call.chip->board);
    info->slot_id = (uint32_t)call.chip->physical;
  }
  return end(&call);
}

EXPORT int dcmi_get_device_board_id(int card, int index, unsigned *board) {
  struct call call = begin_chip(__func__, card, index);
  if (reachable(&call)) *board = (unsigned)answer(&call, call.chip->board);
  return end(&call);
}

EXPORT int dcmi_get_device_pcie_info_v2(int card, int index, struct pcie_info_all *info) {
  struct call call = begin_chip(__func__, card, index);
  if (call.code == 0 && proceed_if(&call, call.chip->pci_device != 0, UNSUPPORTED) &&
      reachable(&call)) {
    clear_output(&call, info, sizeof *info);
    info->venderid = info->subvenderid = HUAWEI;
    info->deviceid = (uint32_t)answer(&call, call.chip->pci_device);
    info->subdeviceid = 0x0100;
    info->bdf_busid = (uint32_t)call.chip->pci_bus;
  }
  return end(&call);
}
