# Before Kubernetes 1.23, apply this with --validate=false. See docs/operator-resources.md.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: npupools.npukit.io
  labels:
    app.kubernetes.io/name: npukit
spec:
  group: npukit.io
  scope: Cluster
  names:
    kind: NPUPool
    listKind: NPUPoolList
    plural: npupools
    singular: npupool
    categories: [npukit]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Mode, type: string, jsonPath: .spec.driver.mode}
        - {name: Version, type: string, jsonPath: .spec.driver.version}
        - {name: Nodes, type: integer, jsonPath: .status.nodes}
        - {name: Ready, type: integer, jsonPath: .status.readyNodes}
        - {name: Updated, type: integer, jsonPath: .status.updatedNodes}
        - {name: Unavailable, type: integer, jsonPath: .status.unavailableNodes}
        - {name: Failed, type: integer, jsonPath: .status.failedNodes}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Paused, type: boolean, priority: 1, jsonPath: .spec.upgrade.paused}
        - {name: Devices, type: string, priority: 1, jsonPath: .spec.devices.owner}
        - {name: Reason, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
      schema:
        openAPIV3Schema:
          description: NPU nodes that have the same driver and policies.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata:
              type: object
              properties:
                # The name becomes the value of a label.
                name: {type: string, maxLength: 63}
            spec:
              description: What the admin wants.
              type: object
              default: {}
              # The rules test with has(), since the API server also runs them on the bare default {}.
              x-kubernetes-validations:
                - rule: >-
                    has(self.driver) && has(self.driver.mode) && self.driver.mode != 'Preinstalled'
                    || !has(self.upgrade) || !has(self.upgrade.reboot) || self.upgrade.reboot != 'Automatic'
                  message: mode Preinstalled never reboots a node; remove upgrade.reboot, or choose another driver.mode
                - rule: >-
                    has(self.driver) && has(self.driver.mode) && self.driver.mode != 'Preinstalled'
                    || !has(self.recovery) || !has(self.recovery.policy) || self.recovery.policy == 'Off'
                  message: mode Preinstalled never reboots a node; remove recovery.policy, or choose another driver.mode
              properties:
                nodeSelector:
                  description: The labels of the pool's nodes. Empty means every NPU node.
                  type: object
                  maxProperties: 32
                  additionalProperties: &labelValue
                    type: string
                    maxLength: 63
                    pattern: '^([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$'
                  x-kubernetes-validations: &selectorRules
                    - rule: >-
                        self.all(key, !key.matches('^[^/]{254}') && key.matches(
                        '^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$'))
                      message: each key must be a label's name, such as example.com/pool
                    - rule: "!('npukit.io/pool' in self || 'npukit.io/plugin' in self || 'npukit.io/driver' in self)"
                      message: the operator sets npukit.io/pool, npukit.io/plugin and npukit.io/driver itself; select by a label of your own
                driver:
                  description: The pool's driver.
                  type: object
                  default: {}
                  x-kubernetes-validations:
                    - rule: "!has(self.mode) || self.mode == 'Preinstalled' || has(self.version) && self.version != ''"
                      message: modes HostInstall and Precompiled need a version
                    - rule: "!has(self.mode) || self.mode == 'Preinstalled' || has(self.packages) && size(self.packages) > 0"
                      message: modes HostInstall and Precompiled need at least one entry in packages
                    - rule: has(self.mode) && self.mode != 'Preinstalled' || !has(self.packages) || size(self.packages) == 0
                      message: mode Preinstalled installs nothing; remove packages, or choose another mode
                    - rule: >-
                        has(self.image) && self.image != '' || !has(self.packages) || self.packages.all(p,
                        has(p.hostPath) && p.hostPath != '' || has(p.url) && p.url != '' || has(p.image) && p.image != '')
                      message: each entry in packages needs a hostPath, a url or an image, unless driver.image is set
                    - rule: >-
                        has(self.image) && self.image != '' || !has(self.firmware) || !has(self.firmware.packages)
                        || self.firmware.packages.all(p,
                        has(p.hostPath) && p.hostPath != '' || has(p.url) && p.url != '' || has(p.image) && p.image != '')
                      message: each entry in firmware.packages needs a hostPath, a url or an image, unless driver.image is set
                    - rule: >-
                        has(self.mode) && self.mode == 'HostInstall'
                        || !has(self.firmware) || !has(self.firmware.version) || self.firmware.version == ''
                      message: only mode HostInstall installs firmware; remove firmware, or choose that mode
                  properties:
                    mode:
                      description: >-
                        How the driver gets onto a node. Preinstalled only observes one that someone else installed.
                        HostInstall runs the vendor's .run package. Precompiled loads modules built for the node's kernel.
                      type: string
                      enum: [Preinstalled, HostInstall, Precompiled]
                      default: Preinstalled
                    version:
                      description: Such as 25.5.0, compared without regard to case. With Preinstalled, empty accepts any.
                      type: string
                      maxLength: 63
                      pattern: '^([A-Za-z0-9][A-Za-z0-9._-]*)?$'
                    packages:
                      description: The driver's packages. A node takes the first that fits it.
                      type: array
                      maxItems: 64
                      items: &package
                        type: object
                        required: [sha256]
                        x-kubernetes-validations:
                          - rule: >-
                              (has(self.hostPath) && self.hostPath != '' ? 1 : 0) + (has(self.url) && self.url != '' ? 1 : 0)
                              + (has(self.image) && self.image != '' ? 1 : 0) <= 1
                            message: give only one of hostPath, url and image
                        properties:
                          chip:
                            description: Fits only this chip, such as 310p or 910b.
                            type: string
                            maxLength: 63
                            pattern: '^([A-Za-z0-9][A-Za-z0-9._-]*)?$'
                          arch:
                            description: Fits only this architecture, amd64 or arm64.
                            type: string
                            pattern: '^(amd64|arm64)?$'
                          kernel:
                            description: Fits only this kernel, as uname -r gives it.
                            type: string
                            maxLength: 128
                            pattern: '^[!-~]*$'
                          os:
                            description: Fits only this system, such as ubuntu22.04.
                            type: string
                            maxLength: 63
                            pattern: '^([A-Za-z0-9][A-Za-z0-9._-]*)?$'
                          hostPath:
                            description: The package's file on each node. It may have placeholders.
                            type: string
                            maxLength: 1024
                            x-kubernetes-validations:
                              - rule: self == '' || (self.matches(r'^/[^\x00-\x1f]+$') && !self.contains('..'))
                                message: must be an absolute path without '..'
                              - &placeholders
                                rule: self.matches('^([^{}]|[{](version|chip|arch|kernel|os)[}])*$')
                                message: may have only the placeholders {version}, {chip}, {arch}, {kernel} and {os}
                          url:
                            description: Where each node downloads the package. It may have placeholders.
                            type: string
                            maxLength: 2048
                            x-kubernetes-validations:
                              - rule: self == '' || self.matches(r'^https?://[\[\]A-Za-z0-9.:_{}-]+([/?#][!-~]*)?$')
                                message: must be an http or https URL without spaces, a user name or a password
                              - *placeholders
                          image:
                            description: An image that has the package in /packages. It may have placeholders.
                            type: string
                            maxLength: 512
                            pattern: '^([A-Za-z0-9{][A-Za-z0-9._/:@{}-]*)?$'
                            x-kubernetes-validations:
                              - *placeholders
                          sha256:
                            description: The SHA-256 of the package's file, as sha256sum prints it.
                            type: string
                            pattern: '^[0-9a-fA-F]{64}$'
                    image:
                      description: >-
                        The source of each package that names none. It may have placeholders.
                        Without a tag it gets {version}-{chip}-{kernel}-{os}.
                      type: string
                      maxLength: 512
                      pattern: '^([A-Za-z0-9{][A-Za-z0-9._/:@{}-]*)?$'
                      x-kubernetes-validations:
                        - *placeholders
                    firmware:
                      description: The firmware, with HostInstall. Without a version it is left alone.
                      type: object
                      x-kubernetes-validations:
                        - rule: (has(self.version) && self.version != '') == (has(self.packages) && size(self.packages) > 0)
                          message: give both version and packages, or neither
                      properties:
                        version:
                          description: Such as 7.8.0.6.201.
                          type: string
                          maxLength: 63
                          pattern: '^([A-Za-z0-9][A-Za-z0-9._-]*)?$'
                        packages:
                          description: The firmware's packages. A node takes the first that fits it.
                          type: array
                          maxItems: 64
                          items: *package
                    installForAll:
                      description: Lets every user of a node open the devices.
                      type: boolean
                    readyTimeoutSeconds:
                      description: How long a driver may take to work after an install or a boot.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 1200
                    rebootMethod:
                      description: Orderly asks the host's init. SysRq reboots at once, for virtual machines that hang on the way down.
                      type: string
                      enum: [Orderly, SysRq]
                      default: Orderly
                devices:
                  description: Who exposes the chips to Kubernetes.
                  type: object
                  default: {}
                  x-kubernetes-validations:
                    - rule: self.owner != 'DRA' || !has(self.plugin) || !has(self.plugin.volcano) || !self.plugin.volcano
                      message: plugin.volcano cannot be used with owner DRA; remove it
                  properties:
                    owner:
                      description: Plugin runs npukit's device plugin, and DRA runs it for ResourceClaims. HAMi and None run none.
                      type: string
                      enum: [Plugin, DRA, HAMi, None]
                      default: Plugin
                    plugin:
                      description: npukit's device plugin.
                      type: object
                      properties:
                        image:
                          description: Empty means the operator's own.
                          type: string
                          maxLength: 512
                          pattern: '^([A-Za-z0-9][A-Za-z0-9._/:@-]*)?$'
                        volcano:
                          description: Lets Volcano choose the chips.
                          type: boolean
                        args:
                          description: More flags, one to an entry, such as -hotReset=2.
                          type: array
                          maxItems: 64
                          items:
                            type: string
                            maxLength: 1024
                            x-kubernetes-validations:
                              - rule: self.matches(r'^--?[A-Za-z][A-Za-z0-9-]*(=[^\x00-\x1f]*)?$')
                                message: must be one flag, written as -name or -name=value
                              - rule: >-
                                  !self.matches('^--?(dra|volcanoType|deviceInjection|driverRoot|hostRoot|stateDir|metricsAddress|logFile|edgeLogFile)(=|$)')
                                message: the operator decides this flag; remove it
                upgrade:
                  description: How nodes get a new driver.
                  type: object
                  default: {}
                  properties:
                    paused:
                      description: Keeps further nodes from starting an upgrade.
                      type: boolean
                    maxUnavailable:
                      description: >-
                        How many nodes may be out at once, for upgrades and recoveries together.
                        A number, or a share such as 10%, which is rounded down but is at least 1.
                      x-kubernetes-int-or-string: true
                      maxLength: 9
                      default: 1
                      x-kubernetes-validations:
                        - rule: >-
                            type(self) == int ? self >= 1 && self <= 999999999
                            : self.matches('^([1-9][0-9]{0,8}|([1-9][0-9]?|100)%)$')
                          message: must be a number from 1 up, or a share from 1% to 100%
                    canarySelector:
                      description: Nodes with these labels go first, and the others only once all of them are done.
                      type: object
                      maxProperties: 32
                      additionalProperties: *labelValue
                      x-kubernetes-validations: *selectorRules
                    jobs:
                      description: Whether a node's NPU pods are waited for or evicted. An eviction honours disruption budgets.
                      type: string
                      enum: [Wait, Evict]
                      default: Wait
                    drainTimeoutSeconds:
                      description: How long to wait for a node's NPU pods to be gone, before its upgrade fails.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 604800
                    reboot:
                      description: Whether the reboot of an upgrade needs an admin's approval.
                      type: string
                      enum: [OnApproval, Automatic]
                      default: OnApproval
                recovery:
                  description: What to do when chips stop answering.
                  type: object
                  default: {}
                  properties:
                    policy:
                      description: Whether such a node is rebooted. Quote "Off", which YAML otherwise reads as false.
                      type: string
                      enum: ["Off", OnApproval, Automatic]
                      default: "Off"
                    probeSeconds:
                      description: The time between two questions to the chips. Three failures in a row count.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 60
                hccn:
                  description: The chips' own network, which is only ever read.
                  type: object
                  properties:
                    observe:
                      description: Reports each chip's address and link.
                      type: boolean
            status:
              description: What the operator found.
              type: object
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that was judged.}
                nodes: {type: integer, format: int32, description: How many nodes the pool has.}
                readyNodes: {type: integer, format: int32, description: Those that are ready.}
                updatedNodes: {type: integer, format: int32, description: Those that have the wanted driver.}
                unavailableNodes: {type: integer, format: int32, description: Those that the operator has taken out.}
                failedNodes: {type: integer, format: int32, description: Those whose operation has failed.}
                components:
                  description: What the operator deploys for this resource.
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string, description: Which component it is.}
                      state: {type: string, enum: [Progressing, Ready, Failed, Disabled, Skipped], description: How far it has come.}
                      image: {type: string, description: "Its image, after the registry mapping."}
                      desired: {type: integer, format: int32, description: How many pods it should have.}
                      ready: {type: integer, format: int32, description: How many are ready and up to date.}
                      message: {type: string, description: Why it is in that state.}
                conditions:
                  description: Ready, Progressing, Conflict and, with owner DRA, DraAvailable.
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
