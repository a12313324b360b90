{{/*
What each ResourceClaimTemplate asks for, as a YAML map by name. A template's spec cannot be
changed: an edit here needs a new name, or it breaks every upgrade.
*/}}
{{- define "npukit.dra.claims" -}}
npu-ring-of-4:
  requests:
    - name: npus
      exactly:
        deviceClassName: npu.huawei.com
        count: 4
        # Four dies of an A3 could be halves of four modules.
        selectors:
          - cel: {expression: '!has(device.attributes["npu.huawei.com"].module)'}
  constraints:
    - matchAttribute: npu.huawei.com/hccsGroup
npu-a3-module:
  requests:
    - name: npus
      exactly:
        deviceClassName: npu.huawei.com
        count: 2
  constraints:
    - matchAttribute: npu.huawei.com/module
npu-whole-node:
  requests:
    - name: npus
      exactly:
        deviceClassName: npu.huawei.com
        allocationMode: All
        selectors:
          - cel: {expression: 'device.attributes["npu.huawei.com"].?wholeNode.orValue(false)'}
{{- end -}}
