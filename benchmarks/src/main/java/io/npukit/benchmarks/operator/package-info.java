/** Measures the packaged operator on a large cluster. */
@NullMarked
package io.npukit.benchmarks.operator;

import org.jspecify.annotations.NullMarked;
