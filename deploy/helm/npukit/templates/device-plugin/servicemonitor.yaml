{{- $monitor := .Values.devicePlugin.metrics.serviceMonitor -}}
{{- if and $monitor.enabled (not (include "npukit.operator.enabled" .)) -}}
{{- $name := (include "npukit.plugin.names" . | fromYaml).daemonSet -}}
{{- $labels := include "npukit.plugin.labels" . | fromYaml -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ quote $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- toYaml $labels | nindent 4 }}
    npukit.io/metrics-of: {{ quote $name }}
spec:
  clusterIP: None
  # The metrics of a plugin that is not ready tell why.
  publishNotReadyAddresses: true
  selector:
    {{- include "npukit.plugin.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ int .Values.devicePlugin.port }}
      targetPort: http
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ quote $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- merge (dict) ($monitor.labels | default dict) $labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      npukit.io/metrics-of: {{ quote $name }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ $monitor.interval }}
      # A chip's series name the namespace of the pod that holds it.
      honorLabels: true
      # The dashboard and the alerts call a node by its instance label.
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: instance
{{- end }}
