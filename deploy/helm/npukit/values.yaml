# docs/kubernetes.md explains the choices behind these values.

image:
  # The name that scripts/package gives the image. Put your registry in front if you push it.
  repository: npukit
  # Empty means the chart's appVersion. Quote a tag that looks like a number.
  tag: ""
  # sha256:..., which then takes the tag's place.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace.
  pullSecrets: []

# See docs/operator-install.md.
operator:
  # Run the operator, which deploys the device plugin for each NPUPool. The values under
  # devicePlugin then have no effect. A cluster can have one operator.
  enabled: false
  # One leads, and the others stand by.
  replicas: 1
  # The ports of the probes and of the webhook.
  healthPort: 8081
  webhookPort: 9443
  # An upgrade then ends the old pod before it starts the new one, since both need the ports.
  hostNetwork: false
  # The limit has room for a full heap (256 MiB).
  resources:
    requests:
      cpu: 50m
      memory: 256Mi
    limits:
      memory: 512Mi
  # These place the cleanup Job too. Prefer nodes without NPUs, which the operator never reboots.
  nodeSelector: {}
  affinity: {}
  tolerations:
    - {key: CriticalAddonsOnly, operator: Exists}
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
    - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
    # On a cluster of one node, only the operator lifts the cordon that it has set.
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
  priorityClassName: system-cluster-critical
  podAnnotations: {}
  # On Kubernetes 1.30 and later, confine each agent to status.host of its own NPUNode.
  admissionPolicy: true
  cleanup:
    # Before an uninstall, run a Job that removes the pools and all that the operator has made.
    enabled: true
    # Clean up even while a node is in the middle of an upgrade.
    force: false

# With devicePlugin.dra or the operator: the ResourceClaimTemplates npu-ring-of-4, npu-a3-module and
# npu-whole-node.
claimTemplates:
  # The namespaces that get them. Each must exist.
  namespaces: []

devicePlugin:
  # Offer the chips to ResourceClaims, and not as huawei.com/Ascend910 and the like. Needs
  # Kubernetes 1.34, and CDI in the container runtime.
  dra: false
  # With dra, make the DeviceClasses. Turn this off in all but one release of a cluster.
  deviceClasses: true
  # Without dra, keep its mounts and rights: a pod with a claim cannot end without them. auto keeps
  # them if the installed DaemonSet has them, which helm template cannot see: there, say true.
  # Say false once no pod has such a claim.
  keepDraAccess: auto
  # Let Volcano's Ascend scheduler choose the chips.
  volcano: false
  # Make a vNPU for each pod, on 310P and A2 nodes. Needs volcano, and a nodeSelector for them.
  dynamicVnpus: false
  # How a container gets its chips: auto, runtime, nodes or cdi.
  # Under the kubelet's static CPU manager policy, choose nodes or cdi.
  deviceInjection: auto
  # The plugin's other flags, one to an entry, such as -hotReset=2. No shell sees them.
  extraArgs: []

  # Write labels, annotations, Events and the device-info ConfigMap. Volcano needs this.
  # Without it the pod has no token, and the chart grants no rights.
  publish: true
  # Use the KubeConfig that cert-importer has sealed on each node. The pod then has no token,
  # and the chart grants no rights.
  sealedKubeConfig: false

  hostPaths:
    # The driver's folder, which holds lib64. If empty, the pod sees the host's /usr/local
    # read-only, which exists on nodes without a driver too. A folder named here is created on
    # nodes that lack it.
    driver: ""
    # The kubelet's --root-dir, which holds pod-resources.
    kubelet: /var/lib/kubelet
    # A folder for the log file, created on nodes that lack it. If empty, the file goes with the
    # pod. kubectl logs shows the same lines either way.
    log: ""

  # The port of the probes and of /metrics.
  port: 8082
  metrics:
    # false stops the sampling of the chips, and also takes the readiness probe away.
    enabled: true
    # A Service, and a ServiceMonitor for the Prometheus Operator.
    serviceMonitor:
      enabled: false
      # What your Prometheus selects ServiceMonitors by, such as release: monitoring.
      labels: {}
      interval: 30s

  # The plugin takes about 110 MiB and 1% of a core. The limit has room for a full heap (128 MiB)
  # and for the npukit command beside it. A CPU limit would only slow the start and Allocate.
  resources:
    requests:
      cpu: 50m
      memory: 160Mi
    limits:
      memory: 512Mi

  # Empty means every Linux node. The plugin idles where it finds no NPU.
  nodeSelector: {}
  # The Atlas 200I SoC A1 takes the plugin only as a service on the host.
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: servertype, operator: NotIn, values: [soc]}
  # Those of the vendor's manifests.
  tolerations:
    - {key: CriticalAddonsOnly, operator: Exists}
    - {key: huawei.com/Ascend310, operator: Exists, effect: NoSchedule}
    - {key: huawei.com/Ascend310P, operator: Exists, effect: NoSchedule}
    - {key: huawei.com/Ascend910, operator: Exists, effect: NoSchedule}
    - {key: device-plugin, operator: Equal, value: v2, effect: NoSchedule}
  priorityClassName: system-node-critical
  # How many nodes an upgrade takes at once: a number, or a share such as 10%.
  maxUnavailable: 1

  hostNetwork: false
  podLabels: {}
  podAnnotations: {}
  # These three have the form that they have in a pod's spec.
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

  # Set by the files in variants/: take the names of a vendor's manifest, and add no Helm labels.
  vendorNames: {}
