package io.npukit.bridge.kubelet;

/**
 * What the kubelet calls a type of chip, in place of the vendor's names.
 *
 * @param resource such as {@code example.com/npu}
 * @param prefix what comes before the number in a device ID, such as {@code npu-}
 */
public record PublicNames(String resource, String prefix) {}
