/**
 * A node's telemetry in Prometheus's text format. Start at {@link io.npukit.metrics.NodeMetrics}.
 */
@NullMarked
package io.npukit.metrics;

import org.jspecify.annotations.NullMarked;
