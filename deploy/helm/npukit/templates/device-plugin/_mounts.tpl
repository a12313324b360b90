{{/*
The host's folders and files that the pod sees, as a YAML list. A path that a node may lack is
mounted only when a value asks for it. The names are the vendor's where it has the same mount.
*/}}
{{- define "npukit.plugin.hostMounts" -}}
{{- $plugin := .Values.devicePlugin -}}
{{- /* The kubelet keeps this folder in place whatever its --root-dir. */}}
- {name: device-plugin, host: /var/lib/kubelet/device-plugins, type: Directory}
- name: pod-resource
  host: {{ printf "%s/pod-resources" $plugin.hostPaths.kubelet | clean | quote }}
  at: /var/lib/kubelet/pod-resources
  type: Directory
  readOnly: true
{{- /* A privileged container's own /dev is a copy, which chips that boot late never join. */}}
- {name: dev, host: /dev, type: Directory}
{{- with $plugin.hostPaths.driver }}
- name: hiai-driver
  host: {{ quote . }}
  at: /usr/local/Ascend/driver
  type: DirectoryOrCreate
  readOnly: true
{{- else }}
- {name: usr-local, host: /usr/local, type: Directory, readOnly: true}
{{- end }}
{{- with $plugin.hostPaths.log }}
- {name: log-path, host: {{ quote . }}, at: /var/log/mindx-dl/devicePlugin, type: DirectoryOrCreate}
{{- end }}
{{- $dra := include "npukit.dra.access" . }}
{{- if $dra }}
- name: dra-registry
  host: {{ printf "%s/plugins_registry" $plugin.hostPaths.kubelet | clean | quote }}
  at: /var/lib/kubelet/plugins_registry
  type: Directory
{{- /* The plugin tells the kubelet this path, so it does not follow the kubelet's --root-dir. */}}
- {name: dra-socket, host: /var/lib/kubelet/plugins/npu.huawei.com, type: DirectoryOrCreate}
{{- end }}
{{- if or $dra (eq $plugin.deviceInjection "cdi") }}
- {name: cdi, host: /var/run/cdi, type: DirectoryOrCreate}
{{- end }}
{{- if $plugin.dynamicVnpus }}
{{- /* Never FileOrCreate: the driver's installer fills this file only if it is absent. */}}
- {name: vnpu-config, host: /etc/vnpu.cfg, type: File}
- {name: vnpu-lock, host: /run/vnpu_cfg_lock, type: DirectoryOrCreate}
{{- end }}
{{- if $plugin.sealedKubeConfig }}
- {name: key-store, host: /etc/mindx-dl/kmc_primary_store, type: DirectoryOrCreate, readOnly: true}
- {name: key-backup, host: /etc/mindx-dl/.config, type: DirectoryOrCreate, readOnly: true}
- {name: sealed-files, host: /etc/mindx-dl/device-plugin, type: DirectoryOrCreate, readOnly: true}
{{- end }}
{{- end -}}
