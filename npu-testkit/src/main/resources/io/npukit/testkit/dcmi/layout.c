/* Lets a binding compare its structs with what the C compiler made of ours. */
#include <string.h>

#include "simulator.h"

#define SIZE(type) {#type, sizeof(struct type)}
#define FIELD(type, field) {#type "." #field, offsetof(struct type, field)}

static const struct {
  const char *name;
  size_t bytes;
} layout[] = {
    SIZE(chip_info_v2), FIELD(chip_info_v2, chip_type), FIELD(chip_info_v2, chip_name),
    FIELD(chip_info_v2, chip_ver), FIELD(chip_info_v2, aicore_cnt), FIELD(chip_info_v2, npu_name),

    SIZE(chip_info), FIELD(chip_info, chip_type), FIELD(chip_info, chip_name),
    FIELD(chip_info, chip_ver), FIELD(chip_info, aicore_cnt),

    SIZE(board_info), FIELD(board_info, board_id), FIELD(board_info, pcb_id),
    FIELD(board_info, bom_id), FIELD(board_info, slot_id),

    SIZE(pcie_info_all), FIELD(pcie_info_all, venderid), FIELD(pcie_info_all, subvenderid),
    FIELD(pcie_info_all, deviceid), FIELD(pcie_info_all, subdeviceid), FIELD(pcie_info_all, domain),
    FIELD(pcie_info_all, bdf_busid), FIELD(pcie_info_all, bdf_deviceid),
    FIELD(pcie_info_all, bdf_funcid), FIELD(pcie_info_all, reserved),

    SIZE(proc_mem_info), FIELD(proc_mem_info, proc_id), FIELD(proc_mem_info, proc_mem_usage),

    SIZE(event_filter), FIELD(event_filter, filter_flag), FIELD(event_filter, event_id),
    FIELD(event_filter, severity), FIELD(event_filter, node_type), FIELD(event_filter, reserved),

    SIZE(event), FIELD(event, type), FIELD(event, fault),

    SIZE(fault_event), FIELD(fault_event, event_id), FIELD(fault_event, deviceid),
    FIELD(fault_event, node_type), FIELD(fault_event, node_id), FIELD(fault_event, sub_node_type),
    FIELD(fault_event, sub_node_id), FIELD(fault_event, severity), FIELD(fault_event, assertion),
    FIELD(fault_event, event_serial_num), FIELD(fault_event, notify_serial_num),
    FIELD(fault_event, alarm_raised_time), FIELD(fault_event, event_name),
    FIELD(fault_event, additional_info), FIELD(fault_event, reserved),

    SIZE(soc_total_resource), FIELD(soc_total_resource, vdev_num), FIELD(soc_total_resource, vdev_id),
    FIELD(soc_total_resource, vfg_num), FIELD(soc_total_resource, vfg_bitmap),
    FIELD(soc_total_resource, base), FIELD(soc_total_resource, aic), FIELD(soc_total_resource, aiv),
    FIELD(soc_total_resource, computing), FIELD(soc_total_resource, media),

    SIZE(vdev_query), FIELD(vdev_query, vdev_id), FIELD(vdev_query, info.name),
    FIELD(vdev_query, info.status), FIELD(vdev_query, info.is_container_used),
    FIELD(vdev_query, info.vfid), FIELD(vdev_query, info.vfg_id), FIELD(vdev_query, info.container_id),
    FIELD(vdev_query, info.base.token), FIELD(vdev_query, info.base.vfg_id),
    FIELD(vdev_query, info.base.vip_mode), FIELD(vdev_query, info.computing), FIELD(vdev_query, info.media),

    SIZE(create_vdev_res), FIELD(create_vdev_res, vdev_id), FIELD(create_vdev_res, vfg_id),
    FIELD(create_vdev_res, template_name), FIELD(create_vdev_res, reserved),

    SIZE(create_vdev_out), FIELD(create_vdev_out, vdev_id), FIELD(create_vdev_out, pcie_bus),
    FIELD(create_vdev_out, pcie_device), FIELD(create_vdev_out, pcie_func),
    FIELD(create_vdev_out, vfg_id), FIELD(create_vdev_out, reserved),

    SIZE(hbm_info), FIELD(hbm_info, memory_size), FIELD(hbm_info, freq),
    FIELD(hbm_info, memory_usage), FIELD(hbm_info, temp), FIELD(hbm_info, bandwith_util_rate),

    SIZE(ip_addr), FIELD(ip_addr, address), FIELD(ip_addr, ip_type),

    SIZE(spod_info), FIELD(spod_info, sdid), FIELD(spod_info, super_pod_size),
    FIELD(spod_info, super_pod_id), FIELD(spod_info, server_index), FIELD(spod_info, reserved),

    SIZE(die_id), FIELD(die_id, soc_die),

    SIZE(elabel_info), FIELD(elabel_info, serial_number),

    SIZE(multi_utilization_info), FIELD(multi_utilization_info, aic_util),
    FIELD(multi_utilization_info, aiv_util), FIELD(multi_utilization_info, aicore_util),
    FIELD(multi_utilization_info, npu_util),

    SIZE(get_memory_info), FIELD(get_memory_info, memory_size),
    FIELD(get_memory_info, memory_available),

    SIZE(memory_info), FIELD(memory_info, memory_size), FIELD(memory_info, utiliza),

    SIZE(ecc_info), FIELD(ecc_info, enable_flag), FIELD(ecc_info, single_bit_error_cnt),
    FIELD(ecc_info, double_bit_error_cnt), FIELD(ecc_info, total_single_bit_error_cnt),
    FIELD(ecc_info, total_double_bit_error_cnt), FIELD(ecc_info, single_bit_isolated_pages_cnt),
    FIELD(ecc_info, double_bit_isolated_pages_cnt),

    SIZE(computing_resource), FIELD(computing_resource, aic),
    FIELD(computing_resource, vdev_aicore_utilization), FIELD(computing_resource, vdev_memory_total),
    FIELD(computing_resource, vdev_memory_free),

    SIZE(hccs_statistic_info), FIELD(hccs_statistic_info, tx_cnt), FIELD(hccs_statistic_info, rx_cnt),
    FIELD(hccs_statistic_info, crc_err_cnt),

    SIZE(hccs_statistic_info_u64), FIELD(hccs_statistic_info_u64, tx_cnt),
    FIELD(hccs_statistic_info_u64, rx_cnt), FIELD(hccs_statistic_info_u64, crc_err_cnt),

    SIZE(hccs_bandwidth_info), FIELD(hccs_bandwidth_info, profiling_time),
    FIELD(hccs_bandwidth_info, total_txbw), FIELD(hccs_bandwidth_info, total_rxbw),
    FIELD(hccs_bandwidth_info, tx_bandwidth), FIELD(hccs_bandwidth_info, rx_bandwidth),

    SIZE(pcie_link_bandwidth_info), FIELD(pcie_link_bandwidth_info, profiling_time),
    FIELD(pcie_link_bandwidth_info, tx_p_bw), FIELD(pcie_link_bandwidth_info, tx_np_bw),
    FIELD(pcie_link_bandwidth_info, tx_cpl_bw), FIELD(pcie_link_bandwidth_info, rx_p_bw),
    FIELD(pcie_link_bandwidth_info, rx_np_bw), FIELD(pcie_link_bandwidth_info, rx_cpl_bw),

    SIZE(sio_crc_err_statistic_info), FIELD(sio_crc_err_statistic_info, tx_error_count),
    FIELD(sio_crc_err_statistic_info, rx_error_count),
};

/* Returns the size of "struct" or the offset of "struct.field", or -1 for an unknown name. */
EXPORT int simulated_layout(const char *name) {
  for (size_t i = 0; i < sizeof layout / sizeof layout[0]; i++) {
    if (strcmp(layout[i].name, name) == 0) return (int)layout[i].bytes;
  }
  return -1;
}
