{{- if not (include "npukit.operator.enabled" .) -}}
{{- include "npukit.plugin.check" . -}}
{{- $plugin := .Values.devicePlugin -}}
{{- $names := include "npukit.plugin.names" . | fromYaml -}}
{{- $mounts := include "npukit.plugin.hostMounts" . | fromYamlArray -}}
{{- $usesAccount := and $plugin.publish (not $plugin.sealedKubeConfig) -}}
{{- $alive := ternary "/healthz" "/" $plugin.metrics.enabled -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ quote $names.daemonSet }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "npukit.plugin.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "npukit.plugin.selector" . | nindent 6 }}
  # With no maxSurge, a node's old plugin has ended before its new pod is made.
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ toJson $plugin.maxUnavailable }}
  template:
    metadata:
      labels:
        {{- include "npukit.plugin.selector" . | nindent 8 }}
        {{- with $plugin.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with $plugin.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      nodeSelector:
        {{- merge (dict "kubernetes.io/os" "linux") ($plugin.nodeSelector | default dict) | toYaml | nindent 8 }}
      {{- with $plugin.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $plugin.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $plugin.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- /* Left out, the name would survive an upgrade in the deprecated field serviceAccount. */}}
      serviceAccountName: {{ ternary $names.account "default" $usesAccount | quote }}
      automountServiceAccountToken: {{ $usesAccount }}
      enableServiceLinks: false
      {{- if $plugin.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $names.container }}
          image: {{ include "npukit.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/opt/npukit/bin/device-plugin]
          args:
            {{- include "npukit.plugin.arguments" . | nindent 12 }}
          {{- if or $plugin.publish $plugin.extraEnv (not $plugin.hostPaths.driver) }}
          env:
            {{- if $plugin.publish }}
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            {{- end }}
            {{- if not $plugin.hostPaths.driver }}
            # Without /usr/local/bin, which is the host's here.
            - name: PATH
              value: /opt/npukit/bin:/usr/sbin:/usr/bin:/sbin:/bin
            {{- end }}
            {{- with $plugin.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          ports:
            - name: http
              containerPort: {{ int $plugin.port }}
          startupProbe:
            httpGet: {path: {{ $alive }}, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: {{ $alive }}, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          {{- if $plugin.metrics.enabled }}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          {{- end }}
          {{- with $plugin.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          # The driver refuses calls from a container that is not privileged.
          securityContext:
            privileged: true
            readOnlyRootFilesystem: true
          # The usual path would leave a file in the host's /dev.
          terminationMessagePath: /run/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            {{- range $mounts }}
            - name: {{ .name }}
              mountPath: {{ .at | default .host }}
              {{- if .readOnly }}
              readOnly: true
              {{- end }}
            {{- end }}
            {{- if not $plugin.hostPaths.log }}
            - name: pod-log
              mountPath: /var/log/mindx-dl/devicePlugin
            {{- end }}
            {{- with $plugin.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        {{- range $mounts }}
        - name: {{ .name }}
          hostPath:
            path: {{ quote .host }}
            type: {{ .type }}
        {{- end }}
        {{- if not $plugin.hostPaths.log }}
        - name: pod-log
          emptyDir: {}
        {{- end }}
        {{- with $plugin.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
