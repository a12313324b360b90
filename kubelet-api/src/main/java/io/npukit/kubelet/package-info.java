/**
 * Speaks to the kubelet, for any vendor's device.
 *
 * <p>{@link io.npukit.kubelet.DevicePluginServer} offers devices, {@link
 * io.npukit.kubelet.PodResourcesClient} and {@link io.npukit.kubelet.KubeletCheckpoint} tell who
 * holds them, and {@link io.npukit.kubelet.CdiSpec} describes them to the container runtime.
 * Records are immutable and refuse bad values with an {@link IllegalArgumentException}.
 */
@NullMarked
package io.npukit.kubelet;

import org.jspecify.annotations.NullMarked;
