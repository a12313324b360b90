# Confirms a pool: a pod gets one chip, can open it, and finds the pool's driver on its node.
# It computes nothing. For 310P nodes, ask for huawei.com/Ascend310P.
#   kubectl -n npukit-system create -f workload.yaml
#   kubectl -n npukit-system logs -f job/npu-confirm
apiVersion: batch/v1
kind: Job
metadata:
  name: npu-confirm
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # With runtime.integration RuntimeClass and no webhook, add runtimeClassName: ascend.
      nodeSelector:
        npukit.io/pool: latest
      containers:
        - name: confirm
          image: npukit:0.1.0
          env:
            - {name: WANTED, value: 25.5.0}
            - {name: CHIPS, value: "/dev/davinci[0-9]*"}
            - {name: DRIVER, value: /var/lib/npukit/driver}
          command: [/bin/bash, -euc]
          args:
            - |
              fail() { echo "$1"; exit 1; }
              shopt -s nullglob
              chips=($CHIPS)
              ((${#chips[@]} == 1)) || fail "The pod has ${#chips[@]} chips, not 1."
              true <> "${chips[0]}" || fail "The pod cannot open ${chips[0]}."
              found=$(sed -n 's/^Version=//p' "$DRIVER/version.info")
              [[ ${found,,} == "${WANTED,,}" ]] || fail "The driver is $found, not $WANTED."
              echo "The pod has ${chips[0]}, and driver $found."
          resources:
            limits:
              huawei.com/Ascend910: 1
          volumeMounts:
            - {name: driver, mountPath: /var/lib/npukit/driver, readOnly: true}
      volumes:
        - name: driver
          hostPath: {path: /var/lib/npukit/driver}
