/** What the metrics cost the plugin, and how quick a scrape is. */
@NullMarked
package io.npukit.benchmarks.metrics;

import org.jspecify.annotations.NullMarked;
