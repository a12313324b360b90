/** What ten times the usual number of pods, replicas and fault codes costs the plugin. */
@NullMarked
package io.npukit.benchmarks.scale;

import org.jspecify.annotations.NullMarked;
