/** Reads what a program serves to Prometheus. It may change in any release. */
@NullMarked
package io.npukit.testkit.metrics;

import org.jspecify.annotations.NullMarked;
