/** A seeded simulation of how much capacity each placement policy wastes. */
@NullMarked
package io.npukit.benchmarks.simulation;

import org.jspecify.annotations.NullMarked;
