{{- $plugin := .Values.devicePlugin -}}
{{- /* With --reuse-values, an older release has no deviceClasses. */ -}}
{{- if and $plugin.dra (dig "deviceClasses" true $plugin) (not (include "npukit.operator.enabled" .)) -}}
{{- range $name, $type := dict "npu.huawei.com" "chip" "vnpu.huawei.com" "vnpu" }}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: {{ $name }}
  labels:
    {{- include "npukit.plugin.labels" $ | nindent 4 }}
spec:
  selectors:
    - cel:
        expression: device.driver == "npu.huawei.com" && device.attributes["npu.huawei.com"].?type.orValue("") == "{{ $type }}"
{{- end }}
{{- end }}
