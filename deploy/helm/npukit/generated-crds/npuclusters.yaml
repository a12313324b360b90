# Before Kubernetes 1.23, apply this with --validate=false. See docs/operator-resources.md.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: npuclusters.npukit.io
  labels:
    app.kubernetes.io/name: npukit
spec:
  group: npukit.io
  scope: Cluster
  names:
    kind: NPUCluster
    listKind: NPUClusterList
    plural: npuclusters
    singular: npucluster
    categories: [npukit]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Runtime, type: string, jsonPath: .spec.runtime.integration}
        - {name: Nodes, type: integer, jsonPath: .status.nodes}
        - {name: Ready, type: integer, jsonPath: .status.readyNodes}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Webhook, type: boolean, priority: 1, jsonPath: .spec.webhook.enabled}
        - {name: Exporter, type: boolean, priority: 1, jsonPath: .spec.exporter.enabled}
        - {name: Recovery-Halted, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="RecoveryHalted")].status'}
      schema:
        openAPIV3Schema:
          description: The settings of the whole cluster. There is one at most, and without it the defaults hold.
          type: object
          x-kubernetes-validations:
            - rule: self.metadata.name == 'cluster'
              message: the one NPUCluster must be named cluster
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What the admin wants.
              type: object
              default: {}
              # The rules test with has(), since the API server also runs them on the bare default {}.
              x-kubernetes-validations:
                - rule: >-
                    !has(self.webhook) || !has(self.webhook.enabled) || !self.webhook.enabled
                    || has(self.runtime) && has(self.runtime.integration) && self.runtime.integration == 'RuntimeClass'
                  message: webhook.enabled needs runtime.integration RuntimeClass
              properties:
                runtime:
                  description: The container runtime.
                  type: object
                  default: {}
                  x-kubernetes-validations:
                    - rule: "!has(self.editConfig) || !self.editConfig || has(self.integration) && self.integration != 'None'"
                      message: editConfig needs integration RuntimeClass or CDI
                  properties:
                    integration:
                      description: >-
                        How containers get their chips. With None the plugin hands over device nodes. RuntimeClass uses
                        Ascend Docker Runtime, through the class ascend. CDI uses the Container Device Interface.
                      type: string
                      enum: [None, RuntimeClass, CDI]
                      default: None
                    editConfig:
                      description: Lets the agent edit containerd's configuration and restart it.
                      type: boolean
                    containerd:
                      description: Where containerd and Ascend Docker Runtime are on a host.
                      type: object
                      default: {}
                      properties:
                        configPath:
                          description: containerd's configuration.
                          type: string
                          maxLength: 1024
                          default: /etc/containerd/config.toml
                          x-kubernetes-validations: &absolute
                            - rule: self.matches(r'^/[^\x00-\x1f]+$') && !self.contains('..')
                              message: must be an absolute path without '..'
                        socket:
                          description: containerd's socket.
                          type: string
                          maxLength: 1024
                          default: /run/containerd/containerd.sock
                          x-kubernetes-validations: *absolute
                        service:
                          description: The systemd unit that runs containerd.
                          type: string
                          maxLength: 128
                          pattern: '^[A-Za-z0-9][A-Za-z0-9._@-]*$'
                          default: containerd
                        ascendRuntime:
                          description: Ascend Docker Runtime's program.
                          type: string
                          maxLength: 1024
                          default: /usr/local/Ascend/Ascend-Docker-Runtime/ascend-docker-runtime
                          x-kubernetes-validations: *absolute
                    packages:
                      description: Ascend Docker Runtime's .run packages, unless the hosts have it. A node takes the first that fits it.
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [sha256]
                        x-kubernetes-validations:
                          - rule: >-
                              (has(self.hostPath) && self.hostPath != '' ? 1 : 0) + (has(self.url) && self.url != '' ? 1 : 0)
                              + (has(self.image) && self.image != '' ? 1 : 0) == 1
                            message: give exactly one of hostPath, url and image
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
                webhook:
                  description: The webhook that gives new NPU pods the RuntimeClass.
                  type: object
                  properties:
                    enabled: {type: boolean, description: Switches it on.}
                exporter:
                  description: The metrics exporter.
                  type: object
                  default: {}
                  properties:
                    enabled: {type: boolean, description: Runs it on each node that has a driver.}
                    image:
                      description: Empty means the operator's own.
                      type: string
                      maxLength: 512
                      pattern: '^([A-Za-z0-9][A-Za-z0-9._/:@-]*)?$'
                    port:
                      description: The port of /metrics.
                      type: integer
                      format: int32
                      minimum: 1025
                      maximum: 40000
                      default: 8082
                    hostNetwork: {type: boolean, description: Listens on the node's own address.}
                    hccn: {type: boolean, description: Runs hccn_tool for the network's metrics.}
                    serviceMonitor:
                      description: A ServiceMonitor for the Prometheus Operator.
                      type: object
                      default: {}
                      properties:
                        enabled:
                          description: Creates it once the cluster knows that kind.
                          type: boolean
                          default: true
                        namespace:
                          description: Empty means the operator's own.
                          type: string
                          maxLength: 63
                          pattern: '^([a-z0-9]([a-z0-9-]*[a-z0-9])?)?$'
                        labels:
                          description: What your Prometheus selects ServiceMonitors by.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: '^([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$'
                          x-kubernetes-validations:
                            - rule: >-
                                self.all(key, !key.matches('^[^/]{254}') && key.matches(
                                '^([a-z0-9]([a-z0-9-]*[a-z0-9])?([.][a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$'))
                              message: each key must be a label's name, such as example.com/pool
                        intervalSeconds:
                          description: The time between two scrapes.
                          type: integer
                          format: int32
                          minimum: 1
                          maximum: 2147483647
                          default: 30
                discovery:
                  description: The search for NPUs on every node.
                  type: object
                  default: {}
                  properties:
                    enabled:
                      description: Without it, set the node label npukit.io/npu.present=true yourself.
                      type: boolean
                      default: true
                registry:
                  description: Where images come from.
                  type: object
                  properties:
                    mirrors:
                      description: Replacements for the start of a reference. The longest that fits applies, once.
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [from, to]
                        properties:
                          from:
                            description: A registry, a folder in it or a repository, with no slash at the end. "*" fits every image.
                            type: string
                            maxLength: 512
                            pattern: '^([*]|[A-Za-z0-9]([A-Za-z0-9._/:-]*[A-Za-z0-9])?)$'
                          to:
                            description: What takes its place, with no slash at the end. For "*" it is put in front.
                            type: string
                            maxLength: 512
                            pattern: '^[A-Za-z0-9]([A-Za-z0-9._/:-]*[A-Za-z0-9])?$'
                    pullSecrets:
                      description: Names of Secrets in the operator's namespace.
                      type: array
                      maxItems: 64
                      items:
                        type: string
                        maxLength: 253
                        pattern: '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$'
                rebootBudget:
                  description: The bounds on reboots, of upgrades and recoveries together.
                  type: object
                  default: {}
                  properties:
                    maxConcurrent:
                      description: How many nodes may be rebooting at once.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 1
                    maxPerNode:
                      description: How many reboots one node may have in periodSeconds.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 3
                    periodSeconds:
                      description: The time over which maxPerNode counts.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 86400
                    haltAt:
                      description: With so many nodes' chips failing at once, no recovery goes on.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 2147483647
                      default: 3
                    windows:
                      description: When nodes may be taken out or rebooted. None means always.
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [start, durationMinutes]
                        properties:
                          days:
                            description: The days on which it opens. None means every day.
                            type: array
                            maxItems: 7
                            items:
                              type: string
                              enum: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]
                          start:
                            description: When it opens, such as "02:30".
                            type: string
                            pattern: '^([01][0-9]|2[0-3]):[0-5][0-9]$'
                          durationMinutes:
                            description: How long it stays open.
                            type: integer
                            format: int32
                            minimum: 1
                            maximum: 10080
                          timeZone:
                            description: Such as Asia/Shanghai. The operator checks that it exists.
                            type: string
                            maxLength: 63
                            pattern: '^[A-Za-z0-9_+:/-]+$'
                            default: UTC
                extraResources:
                  description: Names of resources that stand for NPUs, beside the vendor's and HAMi's.
                  type: array
                  maxItems: 64
                  items:
                    type: string
                    maxLength: 317
                    pattern: '^[a-z0-9][a-z0-9.-]*/[A-Za-z0-9][A-Za-z0-9._-]*$'
                kubeletRoot:
                  description: The kubelet's --root-dir.
                  type: string
                  maxLength: 1024
                  default: /var/lib/kubelet
                  x-kubernetes-validations: *absolute
            status:
              description: What the operator found.
              type: object
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that was judged.}
                nodes: {type: integer, format: int32, description: How many NPU nodes there are.}
                readyNodes: {type: integer, format: int32, description: Those that are ready.}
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
                  description: Ready, ForeignInstallation and RecoveryHalted.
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
