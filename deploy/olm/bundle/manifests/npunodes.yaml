# Before Kubernetes 1.23, apply this with --validate=false. See docs/operator-resources.md.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: npunodes.npukit.io
  labels:
    app.kubernetes.io/name: npukit
spec:
  group: npukit.io
  scope: Cluster
  names:
    kind: NPUNode
    listKind: NPUNodeList
    plural: npunodes
    singular: npunode
    categories: [npukit]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Pool, type: string, jsonPath: .spec.pool}
        - {name: Step, type: string, jsonPath: .status.step}
        - {name: Wanted, type: string, jsonPath: .spec.driver.version}
        - {name: Installed, type: string, jsonPath: .status.host.installed.version}
        - {name: Loaded, type: string, jsonPath: .status.host.probe.version}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Blocked-By, type: string, jsonPath: .status.blockedBy.reason}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Chips, type: integer, priority: 1, jsonPath: .status.host.probe.chips}
        - {name: Expected, type: integer, priority: 1, jsonPath: .status.host.machine.chips}
        - {name: Deadline, type: string, priority: 1, jsonPath: .status.deadline}
        - {name: Reboot-Request, type: string, priority: 1, jsonPath: .status.operation.rebootRequest}
      schema:
        openAPIV3Schema:
          description: One NPU node. The operator makes and writes it, but for status.host, which is the node's agent's.
          type: object
          # No defaults and nothing required: two writers merge-patch it, each with its differences alone.
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What the operator wants of the node.
              type: object
              properties:
                pool: {type: string, description: The node's pool.}
                driver:
                  description: The driver that the node should have, for people to read. The agent acts on the order alone.
                  type: object
                  properties: &driver
                    mode: {type: string, enum: [Preinstalled, HostInstall, Precompiled], description: How it gets onto the node.}
                    version: {type: string, description: Compared without regard to case.}
                    source:
                      description: Where the node gets the driver's package.
                      type: object
                      properties: &source
                        hostPath: {type: string, description: A file on the node.}
                        url: {type: string, description: A download.}
                        image: {type: string, description: "An image, after the registry mapping."}
                        sha256: {type: string, description: Of the package's file.}
                    firmwareVersion: {type: string, description: Empty leaves the firmware alone.}
                    firmwareSource:
                      description: Where the node gets the firmware's package.
                      type: object
                      properties: *source
                    installForAll: {type: boolean, description: Whether every user may open the devices.}
                runtime:
                  description: The container runtime that the node should have.
                  type: object
                  properties:
                    name: {type: string, description: As the kubelet reports it.}
                    integration: {type: string, enum: [None, RuntimeClass, CDI], description: How containers get their chips.}
                    editConfig: {type: boolean, description: Whether the agent may edit containerd's configuration.}
                    containerd:
                      description: As in the NPUCluster.
                      type: object
                      properties:
                        configPath: {type: string, description: containerd's configuration.}
                        socket: {type: string, description: containerd's socket.}
                        service: {type: string, description: The systemd unit that runs containerd.}
                        ascendRuntime: {type: string, description: Ascend Docker Runtime's program.}
                    source:
                      description: Where the node gets Ascend Docker Runtime's package.
                      type: object
                      properties: *source
                observeHccn: {type: boolean, description: Whether the agent reports the chips' network.}
                probeSeconds: {type: integer, format: int32, description: The time between two questions to the chips.}
                order:
                  description: The one thing that makes an agent change a driver or reboot.
                  type: object
                  properties:
                    id: {type: string, description: The agent acts once on each.}
                    action: {type: string, enum: [Prepare, Install, Reboot], description: What the agent is to do.}
                    driver:
                      description: The driver that the order is about.
                      type: object
                      properties: *driver
                    reinstall: {type: boolean, description: Runs the installer even if the version is on disk.}
                    bootId: {type: string, description: "The boot that a reboot ends. In any other, the order is void."}
                    rebootMethod: {type: string, enum: [Orderly, SysRq], description: How the node is rebooted.}
            status:
              description: Where the node stands.
              type: object
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that was judged.}
                step:
                  description: Where the node is in its life. An operation runs from Preparing to Uncordoning.
                  type: string
                  enum: [Pending, Unmanaged, WaitingForDriver, Blocked, Ready, Preparing, Queued, Draining, Releasing,
                    Installing, AwaitingReboot, Rebooting, Validating, Uncordoning, Failed]
                deadline: {type: string, format: date-time, description: When the step is given up.}
                blockedBy:
                  description: Why the node does not go on.
                  type: object
                  properties:
                    reason: {type: string, description: In one word.}
                    message: {type: string, description: The cause and the remedy.}
                operation:
                  description: The recorded decision to change the node's driver, or to reboot it.
                  type: object
                  properties:
                    id: {type: string, description: Tells it from the node's other operations.}
                    purpose: {type: string, enum: [Upgrade, Reinstall, Recovery], description: Why the node is worked on.}
                    driver:
                      description: What the node will have afterwards.
                      type: object
                      properties: *driver
                    chips: {type: integer, format: int32, description: How many must answer afterwards.}
                    reach: {type: string, enum: [None, Cordoned, Changed], description: How far it has affected the node.}
                    bootId: {type: string, description: The boot that a reboot is to end.}
                    rebootRequest: {type: string, description: What the annotation npukit.io/approve-reboot must say to allow that reboot.}
                history:
                  description: What the operator remembers beyond one operation.
                  type: object
                  properties:
                    operations: {type: integer, format: int32, description: How many have begun.}
                    reboots:
                      description: When the latest were ordered.
                      type: array
                      items: {type: string, format: date-time}
                    retry: {type: string, description: The last value of the annotation npukit.io/retry that was acted on.}
                    checkedRuntime: {type: string, description: The runtime's fingerprint under which a pod last ran with the class.}
                    staleHamiHandshake: {type: string, description: A handshake of HAMi's that has stopped changing.}
                conditions:
                  description: Ready, Assigned, DriverReady, UpToDate, RuntimeReady, DevicesExposed and HccnReady.
                  type: array
                  items:
                    type: object
                    properties:
                      type: {type: string, description: What the condition is about.}
                      status: {type: string, enum: [Unknown, "True", "False"], description: Whether it holds.}
                      reason: {type: string, description: "Why, in one word."}
                      message: {type: string, description: The cause and the remedy.}
                      observedGeneration: {type: integer, format: int64, description: The generation that was judged.}
                      lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
                host:
                  description: What the agent sees on its host.
                  type: object
                  properties:
                    bootId: {type: string, description: The kernel's.}
                    bootTime: {type: string, format: date-time, description: When the host started.}
                    machine:
                      description: What decides which package fits.
                      type: object
                      properties:
                        chip: {type: string, description: As in package names.}
                        arch: {type: string, description: amd64 or arm64.}
                        kernel: {type: string, description: As uname -r gives it.}
                        os: {type: string, description: "ID and VERSION_ID of os-release, in lower case."}
                        chips: {type: integer, format: int32, description: How many the PCI bus promises.}
                    installed:
                      description: The driver on disk, if there is a whole one.
                      type: object
                      properties:
                        mode:
                          description: Precompiled if the agent unpacked it, or else HostInstall, whoever installed it.
                          type: string
                          enum: [Preinstalled, HostInstall, Precompiled]
                        version: {type: string, description: The driver's.}
                        firmwareVersion: {type: string, description: The firmware's.}
                        kernel: {type: string, description: The one that precompiled modules are for.}
                        root: {type: string, description: The driver's tree on the host.}
                    probe:
                      description: The latest question to the chips.
                      type: object
                      properties:
                        passed: {type: boolean, description: Whether all of them answered.}
                        version: {type: string, description: Of the driver that is loaded.}
                        chips: {type: integer, format: int32, description: How many answered.}
                        failures: {type: integer, format: int32, description: "In a row, counted up to three."}
                        passedThisBoot: {type: boolean, description: Whether one has passed since the boot and the last install.}
                        problem: {type: string, description: Why it did not pass.}
                    runtime:
                      description: The container runtime.
                      type: object
                      properties:
                        integration: {type: string, enum: [None, RuntimeClass, CDI], description: What the state is about.}
                        state: &finding {type: string, enum: ["Off", Ready, NotReady, NotApplicable], description: What the agent found.}
                        fingerprint: {type: string, description: Changes with the handler's configuration.}
                        reason: {type: string, description: "Why, in one word."}
                        message: {type: string, description: The cause and the remedy.}
                    hccn:
                      description: The chips' own network.
                      type: object
                      properties:
                        state: *finding
                        reason: {type: string, description: "Why, in one word."}
                        message: {type: string, description: The cause and the remedy.}
                        links:
                          description: Each chip's port.
                          type: array
                          items:
                            type: object
                            properties:
                              physicalId: {type: integer, format: int32, description: The chip's.}
                              address: {type: string, description: Empty if it has none.}
                              up: {type: boolean, description: Whether the link is up.}
                              health: {type: string, description: As hccn_tool words it.}
                    packages:
                      description: The SHA-256 of each package that the agent has verified and keeps.
                      type: array
                      items: {type: string}
                    outcome:
                      description: What became of the latest order.
                      type: object
                      properties:
                        orderId: {type: string, description: The order's.}
                        result: {type: string, enum: [Running, Blocked, Succeeded, Failed], description: How far it has come.}
                        rebootNeeded: {type: boolean, description: Whether the driver works only after a reboot.}
                        reason: {type: string, description: "Why, in one word."}
                        message: {type: string, description: The cause and the remedy.}
