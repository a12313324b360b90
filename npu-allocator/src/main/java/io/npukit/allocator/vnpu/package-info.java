/**
 * Packs vNPUs, the slices into which a chip can be cut, onto chips.
 *
 * <p>A {@link io.npukit.allocator.vnpu.Template} is a size of slice, and a {@link
 * io.npukit.allocator.vnpu.ChipModel} says which of them a kind of chip offers. A {@link
 * io.npukit.allocator.vnpu.SplitChip} is one chip at one moment, and {@link
 * io.npukit.allocator.vnpu.Packing} chooses the chip and the template for a pod.
 *
 * <p>Every type is immutable and thread-safe, and nothing does I/O. No argument may be null.
 */
@NullMarked
package io.npukit.allocator.vnpu;

import org.jspecify.annotations.NullMarked;
