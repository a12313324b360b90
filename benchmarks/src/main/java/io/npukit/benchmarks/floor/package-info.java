/** The least that a device plugin on a JVM can cost, to compare ours with. */
@NullMarked
package io.npukit.benchmarks.floor;

import org.jspecify.annotations.NullMarked;
