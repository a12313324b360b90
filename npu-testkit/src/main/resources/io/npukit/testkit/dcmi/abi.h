/* The part of DCMI's binary interface that the simulated library serves. */
#ifndef NPUKIT_ABI_H
#define NPUKIT_ABI_H

#include <stdint.h>

enum {
  BAD_ARGUMENT = -8001,
  NOT_PERMITTED = -8002,
  INTERNAL_ERROR = -8005,
  NO_SUCH_DEVICE = -8008,
  NOT_READY = -8012,
  FILE_ERROR = -8014,
  IN_USE = -8020,
  NOT_CONFIGURED = -8023,
  UNSUPPORTED = -8255
};

enum { IPV4 = 0, IPV6 = 1 };

enum { RECOVERED = 0, RAISED = 1, ONE_OFF = 2 };

struct chip_info {
  char chip_type[32], chip_name[32], chip_ver[32];
  uint32_t aicore_cnt;
};

struct chip_info_v2 {
  char chip_type[32], chip_name[32], chip_ver[32];
  uint32_t aicore_cnt;
  char npu_name[32];
};

struct board_info {
  uint32_t board_id, pcb_id, bom_id, slot_id;
};

struct pcie_info_all {
  uint32_t venderid, subvenderid, deviceid, subdeviceid;
  int32_t domain;
  uint32_t bdf_busid, bdf_deviceid, bdf_funcid;
  uint8_t reserved[32];
};

struct proc_mem_info {
  int32_t proc_id;
  uint64_t proc_mem_usage;
};

struct event_filter {
  uint64_t filter_flag;
  uint32_t event_id;
  uint8_t severity, node_type;
  uint8_t reserved[32];
};

struct fault_event {
  uint32_t event_id;
  uint16_t deviceid;
  uint8_t node_type, node_id, sub_node_type, sub_node_id, severity, assertion;
  int32_t event_serial_num, notify_serial_num;
  uint64_t alarm_raised_time;
  char event_name[256];
  uint8_t additional_info[32], reserved[32];
};

struct event {
  int32_t type;
  struct fault_event fault;
};

struct soc_total_resource {
  uint32_t vdev_num, vdev_id[32], vfg_num, vfg_bitmap;
  uint64_t base[8];
  float aic, aiv;
  uint64_t computing[11];
  float media[14];
};

struct base_resource {
  uint64_t token, token_max, task_timeout;
  uint32_t vfg_id;
  uint8_t vip_mode, reserved[31];
};

struct computing_resource {
  float aic, aiv;
  uint16_t engines[8];
  uint64_t memory_size;
  uint32_t ids[4];
  uint16_t cpus[5];
  uint32_t vdev_aicore_utilization;
  uint64_t vdev_memory_total, vdev_memory_free;
  uint8_t reserved[12];
};

struct vdev_query_info {
  char name[16];
  uint32_t status, is_container_used, vfid, vfg_id;
  uint64_t container_id;
  struct base_resource base;
  struct computing_resource computing;
  float media[14];
};

struct vdev_query {
  uint32_t vdev_id;
  struct vdev_query_info info;
};

struct create_vdev_res {
  uint32_t vdev_id, vfg_id;
  char template_name[32];
  uint8_t reserved[64];
};

struct create_vdev_out {
  uint32_t vdev_id, pcie_bus, pcie_device, pcie_func, vfg_id;
  uint8_t reserved[32];
};

struct hbm_info {
  uint64_t memory_size;
  uint32_t freq;
  uint64_t memory_usage;
  int32_t temp;
  uint32_t bandwith_util_rate;
};

struct ip_addr {
  uint8_t address[16];
  int32_t ip_type;
};

struct spod_info {
  uint32_t sdid, super_pod_size, super_pod_id, server_index, reserved[8];
};

struct die_id {
  uint32_t soc_die[5];
};

struct elabel_info {
  char product_name[256], model[256], manufacturer[256], manufacturer_date[256], serial_number[256];
};

struct multi_utilization_info {
  uint32_t aic_util, aiv_util, aicore_util, npu_util, reserved[8];
};

struct get_memory_info {
  uint64_t memory_size, memory_available;
  uint32_t freq;
  uint64_t hugepagesize, hugepages_total, hugepages_free;
  uint32_t utiliza;
  uint8_t reserved[60];
};

struct memory_info {
  uint64_t memory_size;
  uint32_t freq, utiliza;
};

struct ecc_info {
  int32_t enable_flag;
  uint32_t single_bit_error_cnt, double_bit_error_cnt;
  uint32_t total_single_bit_error_cnt, total_double_bit_error_cnt;
  uint32_t single_bit_isolated_pages_cnt, double_bit_isolated_pages_cnt;
  uint32_t next_isolated_pages[2];
};

struct hccs_statistic_info {
  uint32_t tx_cnt[16], rx_cnt[16], crc_err_cnt[16], retry_cnt[16], reserved[64];
};

struct hccs_statistic_info_u64 {
  uint64_t tx_cnt[16], rx_cnt[16], crc_err_cnt[16], retry_cnt[16], reserved[64];
};

struct hccs_bandwidth_info {
  int32_t profiling_time;
  double total_txbw, total_rxbw, tx_bandwidth[16], rx_bandwidth[16];
};

/* Each array is the minimum, the maximum and the mean. */
struct pcie_link_bandwidth_info {
  int32_t profiling_time;
  uint32_t tx_p_bw[3], tx_np_bw[3], tx_cpl_bw[3], tx_np_lantency[3];
  uint32_t rx_p_bw[3], rx_np_bw[3], rx_cpl_bw[3];
};

struct sio_crc_err_statistic_info {
  uint16_t tx_error_count, rx_error_count;
  uint8_t reserved[8];
};

typedef void (*event_callback)(struct event *);

#endif
