/**
 * Speaks to the kubelet, for any vendor's device.
 *
 * <p>{@link io.npukit.kubelet.DevicePluginServer} offers devices and {@link
 * io.npukit.kubelet.DraServer} prepares claims, {@link io.npukit.kubelet.PodResourcesClient},
 * {@link io.npukit.kubelet.KubeletCheckpoint} and {@link io.npukit.kubelet.DraCheckpoint} tell who
 * holds them, and {@link io.npukit.kubelet.CdiSpec} describes them to the container runtime.
 * Records are immutable and refuse bad values with an {@link IllegalArgumentException}.
 */
@NullMarked
package io.npukit.kubelet;

import org.jspecify.annotations.NullMarked;
