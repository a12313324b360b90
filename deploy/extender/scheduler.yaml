# A second kube-scheduler with the NPU extender beside it, for pods with "schedulerName: npukit".
# Set both images before you apply it. See docs/extender.md.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: npukit-scheduler
  namespace: kube-system
---
# The extender's rights: this role, and the next.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: npukit-extender
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods/binding]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: npukit-extender
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
---
# What kube-scheduler needs beyond its two standard roles.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: npukit-scheduler
  namespace: kube-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [npukit-scheduler]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: npukit-extender
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: npukit-extender}
subjects:
  - {kind: ServiceAccount, name: npukit-scheduler, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: npukit-extender
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: npukit-extender}
subjects:
  - {kind: ServiceAccount, name: npukit-scheduler, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: npukit-scheduler
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: npukit-scheduler}
subjects:
  - {kind: ServiceAccount, name: npukit-scheduler, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: npukit-scheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:kube-scheduler"}
subjects:
  - {kind: ServiceAccount, name: npukit-scheduler, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: npukit-volume-scheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:volume-scheduler"}
subjects:
  - {kind: ServiceAccount, name: npukit-scheduler, namespace: kube-system}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: npukit-scheduler
  namespace: kube-system
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      resourceName: npukit-scheduler
    # A sample of the nodes might hold none with a legal set.
    percentageOfNodesToScore: 100
    profiles:
      - schedulerName: npukit
    extenders:
      - urlPrefix: http://127.0.0.1:8888
        filterVerb: filter
        prioritizeVerb: prioritize
        preemptVerb: preempt
        bindVerb: bind
        nodeCacheCapable: true
        weight: 10
        # A bind call makes two requests, of up to 15 s each.
        httpTimeout: 35s
        managedResources:
          - name: huawei.com/Ascend910
          - name: huawei.com/Ascend310P
          - name: huawei.com/Ascend310
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: npukit-scheduler
  namespace: kube-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: npukit-scheduler
  template:
    metadata:
      labels:
        app.kubernetes.io/name: npukit-scheduler
    # Never add hostNetwork or another container: whatever shares this loopback can bind pods.
    spec:
      serviceAccountName: npukit-scheduler
      priorityClassName: system-cluster-critical
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: extender
          image: npukit-extender:0.1.0
          command: [npu-extender]
          args:
            - -port=8888
            - -probeAddress=:8889
            - -schedulerName=npukit
            - -placement=compact
          readinessProbe:
            httpGet: {path: /readyz, port: 8889}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: 8889}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
        - name: kube-scheduler
          image: KUBE_SCHEDULER_IMAGE
          command: [kube-scheduler]
          args:
            - --config=/etc/npukit-scheduler/config.yaml
            - --secure-port=0
            # It does not see ConfigMaps change, and would try a refused pod again after 5 minutes.
            - --pod-max-in-unschedulable-pods-duration=30s
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/npukit-scheduler, readOnly: true}
      volumes:
        - name: config
          configMap: {name: npukit-scheduler}
