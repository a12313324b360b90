# Two drivers in one cluster. Give each node its pool:
#   kubectl label node NODE example.com/npu-pool=stable
# Put your packages' places and checksums in. With these zeros, no node gets past Preparing.
apiVersion: npukit.io/v1alpha1
kind: NPUPool
metadata:
  name: stable
spec:
  nodeSelector:
    example.com/npu-pool: stable
  driver:
    mode: HostInstall
    version: 25.3.RC1
    packages:
      - chip: 910b
        arch: arm64
        hostPath: /opt/ascend/Ascend-hdk-910b-npu-driver_25.3.rc1_linux-aarch64.run
        sha256: "0000000000000000000000000000000000000000000000000000000000000000"
  # By default one node goes at a time, once its jobs have ended, and a reboot needs approval.
---
apiVersion: npukit.io/v1alpha1
kind: NPUPool
metadata:
  name: latest
spec:
  nodeSelector:
    example.com/npu-pool: latest
  driver:
    mode: HostInstall
    version: 25.5.0
    packages:
      - chip: 910b
        arch: arm64
        url: https://files.example.com/Ascend-hdk-{chip}-npu-driver_{version}_linux-aarch64.run
        sha256: "0000000000000000000000000000000000000000000000000000000000000000"
      - chip: 310p
        arch: arm64
        url: https://files.example.com/Ascend-hdk-{chip}-npu-driver_{version}_linux-aarch64.run
        sha256: "0000000000000000000000000000000000000000000000000000000000000000"
  upgrade:
    maxUnavailable: 25%
    # With this, the pool's other nodes wait until one with that label is done.
    # canarySelector: {example.com/canary: "true"}
    jobs: Evict
    drainTimeoutSeconds: 3600
    reboot: Automatic
  recovery:
    policy: OnApproval
