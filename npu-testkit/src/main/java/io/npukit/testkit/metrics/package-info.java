/** Reads what a program serves to Prometheus. */
@NullMarked
package io.npukit.testkit.metrics;

import org.jspecify.annotations.NullMarked;
