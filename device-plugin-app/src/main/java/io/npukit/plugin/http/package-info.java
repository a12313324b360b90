/** The probes and the metrics, over HTTP. */
@NullMarked
package io.npukit.plugin.http;

import org.jspecify.annotations.NullMarked;
