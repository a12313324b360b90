/* DDR, HBM and the processes that use them. docs/testing.md lists the values. */
#include "simulator.h"

enum { ECC_OF_HBM = 2 };

static uint64_t ddr_megabytes(const struct chip *chip) {
  static const int sizes[] = {[F310] = 7759, [F310B] = 15609, [F310P] = 21527, [F910] = 15000};
  return (uint64_t)(sizes[chip->family] + chip->physical);
}

EXPORT int dcmi_get_device_memory_info_v3(int card, int index, struct get_memory_info *info) {
  struct call call = begin_chip(__func__, card, index);
  if (available_on(&call, F310, F910)) {
    long long used = 1000 + 100 * call.chip->physical;
    clear_output(&call, info, sizeof *info);
    info->memory_size = ddr_megabytes(call.chip);
    info->memory_available = (uint64_t)answer(&call, (long long)info->memory_size - used);
    info->utiliza = (uint32_t)percent(call.chip, 15);
  }
  return end(&call);
}

EXPORT int dcmi_get_memory_info(int card, int index, struct memory_info *info) {
  struct call call = begin_chip(__func__, card, index);
  if (available_on(&call, F310, F910)) {
    clear_output(&call, info, sizeof *info);
    info->memory_size = ddr_megabytes(call.chip);
    info->utiliza = (uint32_t)answer(&call, percent(call.chip, 15));
  }
  return end(&call);
}

EXPORT int dcmi_get_device_hbm_info(int card, int index, struct hbm_info *hbm) {
  struct call call = begin_chip(__func__, card, index);
  if (available_on(&call, F910, FA3)) {
    clear_output(&call, hbm, sizeof *hbm);
    hbm->memory_size = (uint64_t)answer(&call, call.chip->has[GIGABYTES] * 1024);
    hbm->freq = 1600;
    hbm->memory_usage = (uint64_t)(3000 + 100 * call.chip->physical);
    hbm->temp = (int32_t)answer_for(&call, "dcmi_get_device_hbm_info:celsius", 35 + call.chip->physical);
    hbm->bandwith_util_rate = (uint32_t)percent(call.chip, 20);
  }
  return end(&call);
}

EXPORT int dcmi_get_device_ecc_info(int card, int index, int memory, struct ecc_info *ecc) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, memory == ECC_OF_HBM, UNSUPPORTED) && available_on(&call, F910, FA3)) {
    uint32_t chip = (uint32_t)call.chip->physical;
    clear_output(&call, ecc, sizeof *ecc);
    ecc->enable_flag = chip % 2 == 0;
    ecc->single_bit_error_cnt = (uint32_t)answer(&call, 300 + chip);
    ecc->double_bit_error_cnt = 200 + chip;
    ecc->total_single_bit_error_cnt = 600 + chip;
    ecc->total_double_bit_error_cnt = 500 + chip;
    ecc->single_bit_isolated_pages_cnt = 120 + chip;
    ecc->double_bit_isolated_pages_cnt = 100 + chip;
  }
  return end(&call);
}

EXPORT int dcmi_get_device_resource_info(int card, int index, struct proc_mem_info *list, int *count) {
  struct call call = begin_chip(__func__, card, index);
  if (call.code == 0 && proceed_if(&call, call.chip->pci_device != 0, UNSUPPORTED) &&
      reachable(&call)) {
    clear_output(&call, list, (size_t)call.chip->now.processes * sizeof *list);
    for (int i = 0; i < call.chip->now.processes; i++) list[i] = call.chip->now.process[i];
    *count = (int)answer(&call, call.chip->now.processes);
  }
  return end(&call);
}

bool processes_command(struct chip *chip, struct words *words) {
  int count = (int)number(words, 10, 0, MAX_PROCESSES);
  if (!complete(words)) return false;
  chip->now.processes = count;
  for (int i = 0; i < count; i++) {
    int offset = 100 * chip->physical + i;
    chip->now.process[i] = (struct proc_mem_info){4000 + offset, (uint64_t)(256 + offset) << 20};
  }
  return true;
}

bool process_command(struct chip *chip, struct words *words) {
  struct proc_mem_info process = {.proc_id = (int32_t)number(words, 10, INT_MIN, INT_MAX)};
  process.proc_mem_usage = (uint64_t)number(words, 10, -1, LLONG_MAX);
  if (!complete(words) || chip->now.processes == MAX_PROCESSES) return false;
  chip->now.process[chip->now.processes++] = process;
  return true;
}
