/* Traffic and errors on HCCS, PCIe and SIO. docs/testing.md lists the values. */
#include <errno.h>
#include <time.h>

#include "simulator.h"

enum { LAST_LINK = 7, LONGEST_HCCS_MILLIS = 1000, LONGEST_PCIE_MILLIS = 2000 };

static bool has_hccs(struct call *call) {
  return available_on(call, FA2, FA3) &&
         proceed_if(call, call->chip->family == FA3 || a2_has_hccs(call->chip->board), UNSUPPORTED);
}

static void count_flits(const struct call *call, struct hccs_statistic_info_u64 *info) {
  for (int link = 1; link <= LAST_LINK; link++) {
    long long offset = 100 * call->chip->physical + link;
    info->tx_cnt[link] = (uint64_t)answer(call, 7000000000 + offset);
    info->rx_cnt[link] = (uint64_t)(8000000000 + offset);
    info->crc_err_cnt[link] = (uint64_t)offset;
  }
}

void describe_hccs_64(struct call *call, struct hccs_statistic_info_u64 *info, unsigned size) {
  if (has_hccs(call) && proceed_if(call, size == sizeof *info, BAD_ARGUMENT)) {
    clear_output(call, info, sizeof *info);
    count_flits(call, info);
  }
}

void describe_hccs_32(struct call *call, struct hccs_statistic_info *info, unsigned size) {
  if (has_hccs(call) && proceed_if(call, size == sizeof *info, BAD_ARGUMENT)) {
    struct hccs_statistic_info_u64 wide;
    count_flits(call, &wide);
    clear_output(call, info, sizeof *info);
    for (int link = 1; link <= LAST_LINK; link++) {
      info->tx_cnt[link] = (uint32_t)wide.tx_cnt[link];
      info->rx_cnt[link] = (uint32_t)wide.rx_cnt[link];
      info->crc_err_cnt[link] = (uint32_t)wide.crc_err_cnt[link];
    }
  }
}

void describe_sio(struct call *call, struct sio_crc_err_statistic_info *info, unsigned size) {
  if (available_on(call, FA3, FA3) && proceed_if(call, size == sizeof *info, BAD_ARGUMENT)) {
    clear_output(call, info, sizeof *info);
    info->tx_error_count = (uint16_t)answer(call, 700 + call->chip->physical);
    info->rx_error_count = (uint16_t)(800 + call->chip->physical);
  }
}

/* Blocks for the window without the lock, so that other calls go on. */
static bool sample(struct call *call, int millis, int longest) {
  if (!proceed_if(call, call->chip->now.vnpu_count == 0, NOT_PERMITTED) ||
      !proceed_if(call, millis >= 1 && millis <= longest, BAD_ARGUMENT)) {
    return false;
  }
  struct timespec left = {millis / 1000, millis % 1000 * 1000000L};
  pthread_mutex_unlock(&sim.lock);
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
  pthread_mutex_lock(&sim.lock);
  return true;
}

EXPORT int dcmi_get_hccs_link_bandwidth_info(int card, int index, struct hccs_bandwidth_info *info) {
  struct call call = begin_chip(__func__, card, index);
  if (has_hccs(&call) && sample(&call, info->profiling_time, LONGEST_HCCS_MILLIS)) {
    /* As in the driver, the totals are added to whatever the caller left there. */
    struct hccs_bandwidth_info result = {
        .profiling_time = info->profiling_time, .total_txbw = info->total_txbw, .total_rxbw = info->total_rxbw};
    for (int link = 1; link <= LAST_LINK; link++) {
      result.tx_bandwidth[link] = (double)answer(&call, call.chip->physical) + link / 8.0;
      result.rx_bandwidth[link] = call.chip->physical + link / 8.0 + 1 / 16.0;
      result.total_txbw += result.tx_bandwidth[link];
      result.total_rxbw += result.rx_bandwidth[link];
    }
    clear_output(&call, info, sizeof *info);
    *info = result;
  }
  return end(&call);
}

EXPORT int dcmi_get_pcie_link_bandwidth_info(int card, int index, struct pcie_link_bandwidth_info *info) {
  struct call call = begin_chip(__func__, card, index);
  int millis = info->profiling_time;
  if (available_on(&call, FA2, FA2) && sample(&call, millis, LONGEST_PCIE_MILLIS)) {
    uint32_t *spreads[] = {info->tx_p_bw,  info->tx_np_bw,  info->tx_cpl_bw,     info->rx_p_bw,
                           info->rx_np_bw, info->rx_cpl_bw, info->tx_np_lantency};
    clear_output(&call, info, sizeof *info);
    info->profiling_time = millis;
    for (int i = 0; i < 7; i++) {
      uint32_t min = (uint32_t)answer(&call, call.chip->physical + 3 * (i + 1));
      spreads[i][0] = min;
      spreads[i][1] = min + 2;
      spreads[i][2] = min + 1;
    }
  }
  return end(&call);
}
