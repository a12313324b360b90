/**
 * Real Kubernetes for tests: a {@link io.npukit.testkit.cluster.ControlPlane} of plain processes on
 * loopback, and a {@link io.npukit.testkit.cluster.QemuNode} whose kubelet and container runtime
 * run inside an emulated machine. Neither needs root, and neither changes the host.
 *
 * <p>Two environment variables say where things are:
 *
 * <ul>
 *   <li>{@code NPUKIT_CACHE}: downloads and guest images. The default is {@code ~/.cache/npukit}.
 *   <li>{@code NPUKIT_CLUSTER_BIN}: the folder with {@code etcd} and the Kubernetes programs. The
 *       default is {@code tools/bin} in the cache.
 * </ul>
 */
@NullMarked
package io.npukit.testkit.cluster;

import org.jspecify.annotations.NullMarked;
