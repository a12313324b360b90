/** Measures the plugin in Volcano mode, from outside its process and from an audit log. */
@NullMarked
package io.npukit.benchmarks.volcano;

import org.jspecify.annotations.NullMarked;
