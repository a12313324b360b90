/**
 * Decides which Ascend chips a job gets, and on which nodes.
 *
 * <pre>{@code
 * Machine machine = Machine.named("910-8");
 * Node node = Node.of("worker-1", machine).reserve(ChipSet.of(0));
 * if (Policy.compact().place(node, Request.of(2)) instanceof Placement.Placed placed) {
 *   node = node.reserve(placed.chips()); // [1, 2], which keeps the ring 4-7 whole
 * }
 * }</pre>
 *
 * <p>A {@link io.npukit.allocator.Machine} is a kind of server, and a {@link
 * io.npukit.allocator.Node} is one server at one moment. A {@link io.npukit.allocator.Policy}
 * places a pod's {@link io.npukit.allocator.Request} on a node, ranks nodes for it, or places a
 * whole {@link io.npukit.allocator.Gang} of pods. What does not fit gets a refusal: a value that
 * says why, and what would fit. To make the choices yourself, write a {@link
 * io.npukit.allocator.Preference}.
 *
 * <p>Chips are named by physical ID. Every type but the builder is immutable and thread-safe, and
 * nothing does I/O. No argument may be null.
 */
@NullMarked
package io.npukit.allocator;

import org.jspecify.annotations.NullMarked;
