# For an immutable system. docs/precompiled-drivers.md shows how to build the image.
apiVersion: npukit.io/v1alpha1
kind: NPUPool
metadata:
  name: immutable
spec:
  nodeSelector:
    example.com/npu-pool: immutable
  driver:
    mode: Precompiled
    version: 25.5.0
    # Each node pulls the tag {version}-{chip}-{kernel}-{os}.
    image: my-team/ascend-driver
    # One entry for each kernel, with the checksum that pack-driver prints.
    packages:
      - chip: 910b
        kernel: 6.6.0-145.0.4.135.oe2403sp3.aarch64
        sha256: "0000000000000000000000000000000000000000000000000000000000000000"
