/**
 * Reads and writes what Ascend nodes and the Volcano scheduler tell each other: the device-info
 * ConfigMap, pod annotations, node metadata and the rank table. A {@link
 * io.npukit.volcano.NodeReport} turns them into input for the allocator. Callers pass in plain
 * strings and maps, so any Kubernetes client will do.
 *
 * <p>Readers ignore fields that they do not know. They throw {@link
 * io.npukit.volcano.FormatException} for JSON that is nested more than 16 deep, and for text of
 * over 262,144 characters unless they state another limit.
 *
 * <p>Chips are named by physical ID. Every type is immutable and thread-safe, and nothing does I/O.
 * No argument may be null.
 */
@NullMarked
package io.npukit.volcano;

import org.jspecify.annotations.NullMarked;
