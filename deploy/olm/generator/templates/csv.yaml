{{- $deployment := include "object" (list . "Deployment" "npukit-operator") | fromYaml -}}
{{- $container := first $deployment.spec.template.spec.containers -}}
{{- $webhook := include "object" (list . "Service" "npukit-webhook") | fromYaml -}}
{{- $port := first $webhook.spec.ports -}}

{{- /* OLM chooses the namespace, and brings the webhook's Service, certificate and registration. */ -}}
{{- $arguments := list -}}
{{- range $container.args -}}
  {{- if hasPrefix "-image=" . -}}
    {{- $arguments = append $arguments (print "-image=" $.Values.image) -}}
  {{- else if not (regexMatch "^-(namespace|webhookService)=" .) -}}
    {{- $arguments = append $arguments . -}}
  {{- end -}}
{{- end -}}
{{- $_ := set $container "args" (append $arguments "-webhookCertDir=/tmp/k8s-webhook-server/serving-certs") -}}
{{- $_ := set $container "image" .Values.image -}}

apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: npukit.v{{ .Values.version }}
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  annotations:
    alm-examples: |-
      {{- include "objects" .Values.examples | fromYamlArray | toPrettyJson | nindent 6 }}
    capabilities: Seamless Upgrades
    categories: AI/Machine Learning,Drivers and plugins
    containerImage: {{ quote .Values.image }}
    description: Installs, upgrades and recovers the drivers of Huawei Ascend NPUs, pool by pool.
    olm.skipRange: ">=0.0.0 <{{ .Values.version }}"
    operatorframework.io/suggested-namespace: {{ $deployment.metadata.namespace }}
spec:
  displayName: npukit
  description: |
    Runs several versions of the Huawei Ascend driver in one cluster. Each NPUPool names its nodes,
    their driver and how they are upgraded, and each NPUNode shows where one node stands.
    A new version of the operator touches no driver.

    Run `npu-operator cleanup` before you uninstall it. npukit is independent of Huawei.
  version: {{ .Values.version }}
  maturity: alpha
  minKubeVersion: 1.19.0
  keywords: [ascend, npu, driver, device-plugin]
  provider:
    name: npukit
  icon:
    - mediatype: image/svg+xml
      base64data: {{ .Files.Get "icon.svg" | b64enc }}
  relatedImages:
    - name: npukit
      image: {{ quote .Values.image }}
  installModes:
    - {type: OwnNamespace, supported: false}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      {{- range include "objects" .Values.chart | fromYamlArray }}
      {{- if eq .kind "CustomResourceDefinition" }}
      - name: {{ .metadata.name }}
        kind: {{ .spec.names.kind }}
        version: {{ (first .spec.versions).name }}
        displayName: {{ .spec.names.kind }}
        description: {{ quote (first .spec.versions).schema.openAPIV3Schema.description }}
      {{- end }}
      {{- end }}
  webhookdefinitions:
    - type: MutatingAdmissionWebhook
      generateName: runtime-class.npukit.io
      deploymentName: {{ $deployment.metadata.name }}
      containerPort: {{ int $port.port }}
      {{- range $container.ports }}
      {{- if eq .name $port.targetPort }}
      targetPort: {{ int .containerPort }}
      {{- end }}
      {{- end }}
      webhookPath: /mutate
      admissionReviewVersions: [v1]
      sideEffects: None
      # It sees every pod of the cluster, so it must never be able to stop one.
      failurePolicy: Ignore
      timeoutSeconds: 5
      objectSelector:
        matchExpressions:
          - {key: app.kubernetes.io/name, operator: NotIn, values: [npukit]}
      rules:
        - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  install:
    strategy: deployment
    spec:
      clusterPermissions:
        {{- range include "objects" .Values.chart | fromYamlArray }}
        {{- if eq .kind "ClusterRoleBinding" }}
        - serviceAccountName: {{ (first .subjects).name }}
          rules:
            {{- (include "object" (list $ "ClusterRole" .roleRef.name) | fromYaml).rules | toYaml | nindent 12 }}
        {{- end }}
        {{- end }}
      deployments:
        - name: {{ $deployment.metadata.name }}
          label:
            {{- toYaml $deployment.spec.selector.matchLabels | nindent 12 }}
          spec:
            {{- toYaml $deployment.spec | nindent 12 }}
