/** Churns pods through the packaged plugin while all around it fails, and judges the outcome. */
@NullMarked
package io.npukit.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
