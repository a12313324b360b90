/**
 * Decides which Ascend chips a job gets.
 *
 * <pre>{@code
 * Node node = Node.of(Machine.named("910-8"), ChipSet.of(1, 2, 3, 4, 5, 6, 7));
 * Placement placement = Policy.compact().place(node, Request.of(2));
 * if (placement instanceof Placement.Placed placed) {
 *   System.out.println(placed.chips()); // [1, 2]
 * }
 * }</pre>
 *
 * <p>Chips are named by physical ID. Every type is immutable and thread-safe, and nothing does I/O.
 */
@NullMarked
package io.npukit.allocator;

import org.jspecify.annotations.NullMarked;
