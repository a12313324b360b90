# Optional. This one has metrics, and takes nodes out only on weekend nights.
apiVersion: npukit.io/v1alpha1
kind: NPUCluster
metadata:
  name: cluster
spec:
  exporter:
    enabled: true
    serviceMonitor:
      labels:
        release: monitoring
  rebootBudget:
    maxConcurrent: 2
    windows:
      - days: [Sat, Sun]
        start: "01:00"
        durationMinutes: 300
        timeZone: Asia/Shanghai
