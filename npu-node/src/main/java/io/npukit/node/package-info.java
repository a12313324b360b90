/**
 * The node's truth: which chips it has, how they are, and what a container needs to use them.
 *
 * <p>{@link io.npukit.node.LiveNode} follows the driver and publishes immutable {@link
 * io.npukit.node.NodeSnapshot}s. Everything that the kubelet or a probe is told is a view of one.
 */
@NullMarked
package io.npukit.node;

import org.jspecify.annotations.NullMarked;
