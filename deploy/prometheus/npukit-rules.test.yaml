# promtool test rules npukit-rules.test.yaml
# Each alert is silent just before it is due, and then fires for node "a" alone.
rule_files: [npukit-rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'npukit_driver_condition{instance="a",condition="broken"}', values: 1x30}
      - {series: 'npukit_driver_condition{instance="b",condition="broken"}', values: 0x30}
      - {series: 'npukit_driver_condition{instance="b",condition="no_npus"}', values: 1x30}
    alert_rule_test:
      - {alertname: NpuDriverBroken, eval_time: 4m}
      - alertname: NpuDriverBroken
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, condition: broken}
            exp_annotations:
              summary: The NPU driver on a does not work.
              description: Run npukit doctor there.
  - interval: 1m
    input_series:
      - {series: 'npukit_driver_stuck_calls{instance="a",function="f"}', values: 1x30}
      - {series: 'npukit_driver_stuck_calls{instance="b",function="f"}', values: 0 1 0x28}
    alert_rule_test:
      - {alertname: NpuDriverStuck, eval_time: 1m}
      - alertname: NpuDriverStuck
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: A call to the NPU driver on a does not return.
              description: Read dmesg there. The node may need a reboot.
  - interval: 1m
    input_series:
      - {series: 'npukit_driver_condition{instance="a",condition="paused"}', values: 1x130}
      - {series: 'npukit_driver_condition{instance="b",condition="paused"}', values: 1x30 0x100}
    alert_rule_test:
      - {alertname: NpuNodePaused, eval_time: 119m}
      - alertname: NpuNodePaused
        eval_time: 121m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, condition: paused}
            exp_annotations:
              summary: a has been paused for two hours.
              description: Finish the driver upgrade, and run npukit resume.
  - interval: 1m
    input_series:
      - {series: 'npukit_chip_fault_level{instance="a",id="3"}', values: 3x30}
      - {series: 'npukit_chip_fault_level{instance="a",id="4"}', values: 2x30}
    alert_rule_test:
      - {alertname: NpuChipFaulty, eval_time: 1m}
      - alertname: NpuChipFaulty
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3"}
            exp_annotations:
              summary: Chip 3 on a has a fault that keeps work off it.
              description: npukit status there shows the code and the remedy.
  - interval: 1m
    input_series:
      - {series: 'npukit_chip_unavailable{instance="a",id="3",availability="withdrawn",reason="other"}', values: 1x30}
      - {series: 'npukit_chip_unavailable{instance="a",id="4",availability="withdrawn",reason="fault"}', values: 1x30}
    alert_rule_test:
      - {alertname: NpuChipWithdrawn, eval_time: 4m}
      - alertname: NpuChipWithdrawn
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3", availability: withdrawn, reason: other}
            exp_annotations:
              summary: Chip 3 on a is out of use, with no fault code.
              description: npukit status there says why, such as an alarm or a missing device file.
  - interval: 1m
    input_series:
      - {series: 'npukit_chip_unavailable{instance="a",id="3",reason="resets_given_up"}', values: 1x30}
      - {series: 'npukit_chip_unavailable{instance="a",id="4",reason="resetting"}', values: 1x30}
    alert_rule_test:
      - {alertname: NpuChipAwaitsAdmin, eval_time: 14m}
      - alertname: NpuChipAwaitsAdmin
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3", reason: resets_given_up}
            exp_annotations:
              summary: Chip 3 on a will not come back by itself.
              description: Have it checked, and then release it.
  - interval: 1m
    input_series:
      - {series: 'machine_unknown_npu_nums{instance="a"}', values: 1x30}
      - {series: 'machine_unknown_npu_nums{instance="b"}', values: 4x4 0x26}
    alert_rule_test:
      - {alertname: NpuChipNotAnswering, eval_time: 9m}
      - alertname: NpuChipNotAnswering
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The health of a chip on a cannot be read.
              description: npukit status there names it.
  - interval: 1m
    input_series:
      - {series: 'npu_chip_info_name{instance="a",id="0"}', values: 1x30}
      - {series: 'npu_chip_info_name{instance="a",id="1"}', values: 1x5 stale}
      - {series: 'npu_chip_info_name{instance="b",id="0",pod_name="old"}', values: 1x5 stale}
      - {series: 'npu_chip_info_name{instance="b",id="0",pod_name="new"}', values: _x6 1x24}
    alert_rule_test:
      - {alertname: NpuChipsVanished, eval_time: 15m}
      - alertname: NpuChipsVanished
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The driver on a lists fewer chips than it did.
              description: Check the cards with npu-smi and dmesg.
  - interval: 1m
    input_series:
      - {series: 'npu_chip_info_temperature{instance="a",id="3",pod_name="old"}', values: 90x5 stale}
      - {series: 'npu_chip_info_temperature{instance="a",id="3",pod_name="new"}', values: _x6 90x24}
      - {series: 'npu_chip_info_temperature{instance="a",id="4"}', values: 89x30}
    alert_rule_test:
      - {alertname: NpuChipHot, eval_time: 9m}
      - alertname: NpuChipHot
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3"}
            exp_annotations:
              summary: Chip 3 on a is at 90 degrees Celsius or more.
              description: Check the fans and the air flow.
  - interval: 1m
    input_series:
      - {series: 'npu_chip_info_hbm_ecc_double_bit_error_cnt{instance="a",id="3"}', values: 5x9 6x20}
      - {series: 'npu_chip_info_hbm_ecc_double_bit_error_cnt{instance="a",id="4"}', values: 5x9 0x20}
    alert_rule_test:
      - {alertname: NpuUncorrectedMemoryErrors, eval_time: 9m}
      - alertname: NpuUncorrectedMemoryErrors
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3"}
            exp_annotations:
              summary: Chip 3 on a has new uncorrected HBM errors.
              description: Check the job that ran on it, and have the chip serviced if they go on.
  - interval: 1m
    input_series:
      - {series: 'npu_chip_info_network_status{instance="a",id="3"}', values: 0x30}
      - {series: 'npu_chip_info_network_status{instance="a",id="4"}', values: 0 0 1x28}
    alert_rule_test:
      - {alertname: NpuNetworkDown, eval_time: 4m}
      - alertname: NpuNetworkDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3"}
            exp_annotations:
              summary: The RoCE port of chip 3 on a does not work.
              description: Check its cable, module and address with hccn_tool.
  - interval: 1m
    input_series:
      - {series: 'npu_chip_link_up_num{instance="a",id="3"}', values: 2x40 3 4 5x10}
      - {series: 'npu_chip_link_up_num{instance="a",id="4"}', values: 9x40 10x12}
    alert_rule_test:
      - {alertname: NpuLinkFlapping, eval_time: 42m}
      - alertname: NpuLinkFlapping
        eval_time: 44m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3"}
            exp_annotations:
              summary: The link of chip 3 on a keeps going down.
              description: Check its optical module and fibre.
  - interval: 1m
    input_series:
      - {series: 'npu_chip_info_hccs_statistic_info_crc_err_cnt_1{instance="a",id="3"}', values: 0x40}
      - {series: 'npu_chip_info_hccs_statistic_info_crc_err_cnt_7{instance="a",id="3"}', values: 0+1x40}
      - {series: 'npu_chip_info_hccs_statistic_info_crc_err_cnt_7{instance="a",id="4"}', values: 0 5x39}
    alert_rule_test:
      - {alertname: NpuHccsErrors, eval_time: 29m}
      - alertname: NpuHccsErrors
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "3"}
            exp_annotations:
              summary: The HCCS links of chip 3 on a keep corrupting data.
              description: Have the board checked.
  - interval: 1m
    input_series:
      - {series: 'npukit_allocations_total{instance="a",result="refused"}', values: 0x4 1x20}
      - {series: 'npukit_allocations_total{instance="b",result="granted"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: NpuAllocationsRefused, eval_time: 4m}
      - alertname: NpuAllocationsRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, result: refused}
            exp_annotations:
              summary: Pods on a were refused their chips.
              description: Their status and the log of the plugin say why.
  - interval: 1m
    input_series:
      - {series: 'npukit_illegal_placements_total{instance="a",result="granted"}', values: 0x4 1x20}
      - {series: 'npukit_illegal_placements_total{instance="b",result="granted"}', values: 3x20}
    alert_rule_test:
      - {alertname: NpuIllegalPlacement, eval_time: 4m}
      - alertname: NpuIllegalPlacement
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, result: granted}
            exp_annotations:
              summary: A pod on a got chips that cannot work together.
              description: Schedule with Volcano, or set -illegalPlacement=reject.
  - interval: 1m
    input_series:
      - {series: 'npukit_reading_errors_total{instance="a",reading="hbm"}', values: 0+1x30}
      - {series: 'npukit_reading_errors_total{instance="a",reading="ecc"}', values: 0 1x29}
    alert_rule_test:
      - {alertname: NpuReadingsFailing, eval_time: 14m}
      - alertname: NpuReadingsFailing
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: info, instance: a, reading: hbm}
            exp_annotations:
              summary: The reading hbm keeps failing on a.
              description: The log names the chip and the cause.
  - interval: 1m
    input_series:
      - {series: 'npukit_api_sync_age_seconds{instance="a"}', values: 0+60x30}
      - {series: 'npukit_api_watching{instance="a"}', values: 0x30}
      - {series: 'npukit_api_sync_age_seconds{instance="b"}', values: 0+60x30}
      - {series: 'npukit_api_watching{instance="b"}', values: 1x30}
    alert_rule_test:
      - {alertname: NpuPluginOutOfSync, eval_time: 10m}
      - alertname: NpuPluginOutOfSync
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The plugin on a does not reach the API server.
              description: Run npukit doctor there.
  - interval: 1m
    input_series:
      - {series: 'npukit_credential_expiry_timestamp_seconds{instance="a"}', values: 86400x130}
      - {series: 'npukit_credential_expiry_timestamp_seconds{instance="b"}', values: 3600x47 6480x47 9360x40}
      - {series: 'npukit_credential_expiry_timestamp_seconds{instance="c"}', values: 864000x130}
    alert_rule_test:
      - {alertname: NpuCredentialsExpiring, eval_time: 119m}
      - alertname: NpuCredentialsExpiring
        eval_time: 121m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The credentials of the plugin on a end within a week.
              description: Import a new KubeConfig with cert-importer.
