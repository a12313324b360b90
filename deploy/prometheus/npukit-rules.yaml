# Alert rules for npukit's metrics. The thresholds are starting points, not tuned on hardware.
# A chip's series change their labels with its pod, so the rules first reduce them to the chip.
groups:
  - name: npukit
    rules:
      - alert: NpuDriverBroken
        expr: npukit_driver_condition{condition="broken"} == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The NPU driver on {{ $labels.instance }} does not work."
          description: Run npukit doctor there.
      - alert: NpuDriverStuck
        expr: sum by (instance) (npukit_driver_stuck_calls) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A call to the NPU driver on {{ $labels.instance }} does not return."
          description: Read dmesg there. The node may need a reboot.
      - alert: NpuNodePaused
        expr: npukit_driver_condition{condition="paused"} == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has been paused for two hours."
          description: Finish the driver upgrade, and run npukit resume.
      - alert: NpuChipFaulty
        expr: npukit_chip_fault_level >= 3
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Chip {{ $labels.id }} on {{ $labels.instance }} has a fault that keeps work off it."
          description: npukit status there shows the code and the remedy.
      - alert: NpuChipWithdrawn
        expr: npukit_chip_unavailable{availability="withdrawn", reason="other"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Chip {{ $labels.id }} on {{ $labels.instance }} is out of use, with no fault code."
          description: npukit status there says why, such as an alarm or a missing device file.
      - alert: NpuChipAwaitsAdmin
        expr: npukit_chip_unavailable{reason=~"resets_given_up|separated|awaiting_release"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Chip {{ $labels.id }} on {{ $labels.instance }} will not come back by itself."
          description: Have it checked, and then release it.
      - alert: NpuChipNotAnswering
        expr: machine_unknown_npu_nums > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The health of a chip on {{ $labels.instance }} cannot be read."
          description: npukit status there names it.
      - alert: NpuChipsVanished
        expr: >-
          count by (instance) (npu_chip_info_name)
          < max_over_time(count by (instance) (npu_chip_info_name)[6h:5m])
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The driver on {{ $labels.instance }} lists fewer chips than it did."
          description: Check the cards with npu-smi and dmesg.
      - alert: NpuChipHot
        expr: max by (instance, id) (npu_chip_info_temperature) >= 90
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Chip {{ $labels.id }} on {{ $labels.instance }} is at 90 degrees Celsius or more."
          description: Check the fans and the air flow.
      - alert: NpuUncorrectedMemoryErrors
        expr: increase(max by (instance, id) (npu_chip_info_hbm_ecc_double_bit_error_cnt)[30m:1m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Chip {{ $labels.id }} on {{ $labels.instance }} has new uncorrected HBM errors."
          description: Check the job that ran on it, and have the chip serviced if they go on.
      - alert: NpuNetworkDown
        expr: min by (instance, id) (npu_chip_info_network_status) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The RoCE port of chip {{ $labels.id }} on {{ $labels.instance }} does not work."
          description: Check its cable, module and address with hccn_tool.
      - alert: NpuLinkFlapping
        expr: increase(max by (instance, id) (npu_chip_link_up_num)[30m:1m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "The link of chip {{ $labels.id }} on {{ $labels.instance }} keeps going down."
          description: Check its optical module and fibre.
      - alert: NpuHccsErrors
        expr: >-
          increase(sum by (instance, id) ({__name__=~"npu_chip_info_hccs_statistic_info_crc_err_cnt_.+"})[10m:1m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The HCCS links of chip {{ $labels.id }} on {{ $labels.instance }} keep corrupting data."
          description: Have the board checked.
      - alert: NpuAllocationsRefused
        expr: increase(npukit_allocations_total{result="refused"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Pods on {{ $labels.instance }} were refused their chips."
          description: Their status and the log of the plugin say why.
      - alert: NpuIllegalPlacement
        expr: increase(npukit_illegal_placements_total{result="granted"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A pod on {{ $labels.instance }} got chips that cannot work together."
          description: Schedule with Volcano, or set -illegalPlacement=reject.
      - alert: NpuReadingsFailing
        expr: sum by (instance, reading) (increase(npukit_reading_errors_total[5m])) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "The reading {{ $labels.reading }} keeps failing on {{ $labels.instance }}."
          description: The log names the chip and the cause.
      - alert: NpuPluginOutOfSync
        expr: npukit_api_sync_age_seconds > 300 and npukit_api_watching == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The plugin on {{ $labels.instance }} does not reach the API server."
          description: Run npukit doctor there.
      # The second part passes over a pod's token, which the kubelet renews every hour.
      - alert: NpuCredentialsExpiring
        expr: >-
          npukit_credential_expiry_timestamp_seconds - time() < 7 * 86400
          and npukit_credential_expiry_timestamp_seconds == npukit_credential_expiry_timestamp_seconds offset 2h
        labels: {severity: warning}
        annotations:
          summary: "The credentials of the plugin on {{ $labels.instance }} end within a week."
          description: Import a new KubeConfig with cert-importer.
